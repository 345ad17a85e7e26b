package mirror

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tty7/messages"
)

const samplePatch = `diff --git a/a.go b/a.go
old mode 100644
new mode 100755
--- a/a.go
+++ b/a.go
@@ -7,4 +7,4 @@ package a
 func limit() int {
-	return 10 // ten
+	return 25 // ten
 }
--- diff --git a/no b/no
\ No newline at end of file
+` + "\x1b]0;x\a\u202e\xff\r" + `
diff --git a/link b/link
deleted file mode 100644
@@ -1 +0,0 @@
-text
diff --git a/link b/link
new file mode 120000
@@ -0,0 +1 @@
+target
diff --git a/logo.png b/logo.png
GIT binary patch
delta 14
`

func sampleFiles(t *testing.T, pieces ...string) []*File {
	t.Helper()
	var s patchSplitter
	for _, piece := range pieces {
		_, _ = s.Write([]byte(piece))
	}
	files, err := s.files([]messages.DiffFile{{Path: "a.go"}, {Path: "link"}, {Path: "logo.png", Binary: true}})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAPatchReadsTheSameWhereverItIsCut(t *testing.T) {
	want := [][]Line{{
		{Note, 0, 0, "old mode 100644"}, {Note, 0, 0, "new mode 100755"}, {Hunk, 0, 0, "@@ -7,4 +7,4 @@ package a"},
		{Context, 7, 7, "func limit() int {"}, {Removed, 8, 0, "\treturn 10 // ten"}, {Added, 0, 8, "\treturn 25 // ten"}, {Context, 9, 9, "}"},
		{Removed, 10, 0, "-- diff --git a/no b/no"}, {Note, 0, 0, "no newline at the end of the file"}, {Added, 0, 10, "␛]0;x␇\ufffd\ufffd␍"},
	}, {
		{Hunk, 0, 0, "@@ -1 +0,0 @@"}, {Removed, 1, 0, "text"}, {Note, 0, 0, "new file mode 120000"}, {Hunk, 0, 0, "@@ -0,0 +1 @@"}, {Added, 0, 1, "target"},
	}, nil}
	for cut := range len(samplePatch) {
		for i, file := range sampleFiles(t, samplePatch[:cut], samplePatch[cut:]) {
			if !slices.Equal(file.Lines(), want[i]) {
				t.Fatalf("cut at %d, %s has %+v", cut, file.Path, file.Lines())
			}
		}
	}
}

func TestLargeAndBinaryFilesAreFolded(t *testing.T) {
	var s patchSplitter
	for i, lines := range []int{1, foldLines + 1, maxFilePatch / 2, 1} {
		fmt.Fprintf(&s, "diff --git a/%d b/%[1]d\n@@ -0,0 +1 @@\n%s", i, strings.Repeat("+x\n", lines))
	}
	files, err := s.files([]messages.DiffFile{{Binary: true}, {Added: foldLines + 1}, {Added: maxFilePatch / 2}, {Added: 1}})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"a binary file 0", "a large change, of 2001 lines 2002", "too large to show; `tty7 worktree diff` prints it 0", " 2"} {
		if got := fmt.Sprint(files[i].Folded, " ", len(files[i].Lines())); got != want {
			t.Errorf("file %d: %q, want %q", i, got, want)
		}
	}
}

func TestHighlightingMarksWordsAndKeepsTheText(t *testing.T) {
	file := sampleFiles(t, samplePatch)[0]
	want := []Span{{"\t", "", false}, {"return", KeywordToken, false}, {" ", "", false}, {"25", NumberToken, true}, {" ", "", false}, {"// ten", CommentToken, false}}
	if got := file.Spans(5); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
	long := &File{DiffFile: messages.DiffFile{Path: "b.py"}, patch: []byte("@@ -1 +1 @@\n" + strings.Repeat("-é = '''a\n+è = '''a\n \n", 90))}
	for _, f := range []*File{file, long} {
		for at, line := range slices.Backward(f.Lines()) {
			text := ""
			for _, span := range f.Spans(at) {
				text += strings.ToValidUTF8(span.Text, "?")
			}
			if text != line.Text {
				t.Errorf("%q is shown as %q", line.Text, text)
			}
		}
	}
}

func TestCommentsAreOneMessageInTheOrderOfTheFiles(t *testing.T) {
	got := CommentsMessage([]Comment{{"b.go", 3, true, "\told()", "Why?"}, {"a.go", 12, false, "x := 1", "Name it.\nAnd test it."}})
	want := "Please address these review comments.\n\na.go:12\n> x := 1\nName it.\nAnd test it.\n\nb.go:3 (a removed line, numbered as in the old file)\n> old()\nWhy?"
	if got != want {
		t.Errorf("%q", got)
	}
}

func TestLookingAgainDoesNotForgetWhatWasNew(t *testing.T) {
	seen := parseLooks(looks{"t2", "t1", "/a b"}.String())
	for diff, want := range map[[2]string]string{{"/a b", "t2"}: "t1", {"/a b", "t3"}: "t2", {"/other", "t3"}: ""} {
		if got := seen.last(messages.Diff{Path: diff[0], Tree: diff[1]}); got != want {
			t.Errorf("the last look before %v is %q, want %q", diff, got, want)
		}
	}
}
