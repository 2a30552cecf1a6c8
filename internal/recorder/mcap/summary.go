package mcap

import "hash/crc32"

// summary holds the framed records that end a file, by group.
type summary struct {
	schemas, channels, chunks, metadata []byte
	messages                            uint64
	chunkCount, metadataCount           uint32
}

// Close writes the open chunk, the summary and the footer. It leaves the
// underlying writer open.
func (w *Writer) Close() error {
	if err := w.Flush(); err != nil {
		return err
	}
	w.write(record(nil, opDataEnd, func(b []byte) []byte { return le.AppendUint32(b, w.crc) }))

	start := w.size
	w.crc = 0
	var offsets []byte
	for _, group := range [][]byte{w.summary.schemas, w.summary.channels, w.statistics(), w.summary.chunks, w.summary.metadata} {
		if len(group) > 0 {
			offsets = record(offsets, opSummaryOffset, func(b []byte) []byte {
				return appendNumbers(append(b, group[0]), w.size, uint64(len(group)))
			})
			w.write(group)
		}
	}
	end := appendNumbers(append(offsets, opFooter), footerBody, start, w.size)
	end = le.AppendUint32(end, crc32.Update(w.crc, crc32.IEEETable, end))
	w.write(append(end, magic...))
	return w.err
}

func (w *Writer) statistics() []byte {
	const attachments = 0
	return record(nil, opStatistics, func(b []byte) []byte {
		b = le.AppendUint16(le.AppendUint64(b, w.summary.messages), uint16(len(w.schemas)))
		for _, count := range []uint32{uint32(len(w.byID)), attachments, w.summary.metadataCount, w.summary.chunkCount} {
			b = le.AppendUint32(b, count)
		}
		return counted(appendNumbers(b, w.first, w.last), func(b []byte) []byte {
			for _, channel := range w.byID {
				b = le.AppendUint64(le.AppendUint16(b, channel.id), channel.messages)
			}
			return b
		})
	})
}
