package vtgrid

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tty7/bench/workload"
)

// readSize is the most that one read of a Linux pty returns.
const readSize = 4096

func sample(w workload.Workload) []byte {
	return bytes.ReplaceAll(w.Generate(1<<20), []byte("\n"), []byte("\r\n"))
}

func feed(term *Terminal, data []byte) {
	for read := range slices.Chunk(data, readSize) {
		term.Write(read)
	}
}

func eachWorkload(b *testing.B, run func(b *testing.B, term *Terminal, data []byte)) {
	for _, w := range workload.All() {
		b.Run(w.Name, func(b *testing.B) {
			term, data := New(workload.Cols, workload.Rows), sample(w)
			feed(term, data)
			b.ReportAllocs()
			run(b, term, data)
		})
	}
}

// BenchmarkBesideANSI sets the whole emulator beside charmbracelet/x/ansi's
// parser, which only parses. They take turns and the best turn of each counts,
// so a busy machine affects both alike.
func BenchmarkBesideANSI(b *testing.B) {
	eachWorkload(b, func(b *testing.B, term *Terminal, data []byte) {
		other := ansi.NewParser()
		ours, theirs := time.Hour, time.Hour
		for b.Loop() {
			start := time.Now()
			feed(term, data)
			ours = min(ours, time.Since(start))
			start = time.Now()
			for _, c := range data {
				other.Advance(c)
			}
			theirs = min(theirs, time.Since(start))
		}
		megabytes := float64(len(data)) / 1e6
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(megabytes/ours.Seconds(), "vtgrid-MB/s")
		b.ReportMetric(megabytes/theirs.Seconds(), "ansi-MB/s")
		b.ReportMetric(theirs.Seconds()/ours.Seconds(), "ratio")
	})
}

func BenchmarkTranscribe(b *testing.B) {
	eachWorkload(b, func(b *testing.B, term *Terminal, data []byte) {
		term.Transcribe(Changes, func([]byte, bool) {})
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			feed(term, data)
		}
	})
}

func BenchmarkSnapshot(b *testing.B) {
	eachWorkload(b, func(b *testing.B, term *Terminal, _ []byte) {
		snapshot := term.AppendSnapshot(nil)
		for b.Loop() {
			snapshot = term.AppendSnapshot(snapshot[:0])
		}
		b.ReportMetric(float64(len(snapshot)), "bytes")
	})
}

func BenchmarkRestore(b *testing.B) {
	eachWorkload(b, func(b *testing.B, term *Terminal, _ []byte) {
		snapshot := term.AppendSnapshot(nil)
		for b.Loop() {
			if _, err := Restore(snapshot); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	for _, w := range workload.All() {
		term, data := New(workload.Cols, workload.Rows), sample(w)
		term.Transcribe(Changes, func([]byte, bool) {})
		var snapshot []byte
		allocations := testing.AllocsPerRun(3, func() {
			feed(term, data)
			term.Pending(func([]byte, bool) {})
			snapshot = term.AppendSnapshot(snapshot[:0])
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations a megabyte", w.Name, allocations)
		}
	}
}
