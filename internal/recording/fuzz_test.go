package recording

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"tty7/internal/output"
	"tty7/vtgrid"
)

// Whatever happens to a file, a reader gets only bytes that the pane printed, each at its own offset.
func FuzzDamagedFile(f *testing.F) {
	p := newPane(f)
	for _, step := range []Step{Seal, Flush, Seal, Close} {
		p.count(20)
		p.resize(30+p.lines%7, 5)
		p.write(step)
	}
	path := p.files()[0]
	whole := must(os.ReadFile(path))
	f.Add(uint16(0), uint16(0), []byte{})
	f.Add(uint16(13), uint16(4), []byte{255, 255, 255, 255})
	f.Add(uint16(300), uint16(0), whole[:400])
	f.Add(uint16(len(whole)-9), uint16(9), []byte{})
	f.Fuzz(func(t *testing.T, at, removed uint16, inserted []byte) {
		from := int(at) % len(whole)
		damaged := append(append(bytes.Clone(whole[:from]), inserted...), whole[min(from+int(removed), len(whole)):]...)
		dir := fastDir(t)
		copied := filepath.Join(dir, must(filepath.Rel(p.dir, path)))
		check(t, os.Mkdir(filepath.Dir(copied), 0o700))
		check(t, os.WriteFile(copied, damaged, fileMode))
		reader, err := must(Open(dir, Limits{})).Reader(testPane)
		if err != nil {
			if bytes.Equal(damaged, whole) {
				t.Fatal(err)
			}
			return
		}
		data := make([]byte, len(p.printed))
		for offset := reader.KeptFrom(0); offset < reader.End(); {
			n, _ := reader.ReadSome(data, offset)
			if !bytes.Equal(data[:n], p.printed[offset:offset+int64(n)]) {
				t.Fatalf("at %d it gives %q", offset, data[:n])
			}
			offset = reader.KeptFrom(offset + int64(n))
		}
		view := reader.View()
		_, _ = output.Range{View: view, From: view.Start(), To: view.End}.Text(io.Discard, vtgrid.Everything, 0)
		_, _, _ = reader.Export(io.Discard, nil)
	})
}
