package trace

import (
	"encoding/binary"
	"math"
	"strings"
)

// decoder reads the fields of one record. After an error it gives zeros, and bad is set.
type decoder struct {
	data []byte
	bad  bool
}

func (d *decoder) fail() {
	d.data, d.bad = nil, true
}

func (d *decoder) number() int64 {
	value, size := binary.Uvarint(d.data)
	if size <= 0 || value > math.MaxInt64 {
		d.fail()
		return 0
	}
	d.data = d.data[size:]
	return int64(value)
}

// count reads a list's length, which cannot exceed the bytes that are left.
func (d *decoder) count() int {
	n := d.number()
	if n > int64(len(d.data)) {
		d.fail()
		return 0
	}
	return int(n)
}

func (d *decoder) bytes(n int) []byte {
	if n > len(d.data) {
		d.fail()
		return nil
	}
	head := d.data[:n]
	d.data = d.data[n:]
	return head
}

func (d *decoder) text() string {
	return strings.ToValidUTF8(string(d.bytes(d.count())), "\uFFFD")
}
