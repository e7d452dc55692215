package cache

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"io"
	"os"
)

// Save writes value to path as gzipped gob. The file's name should carry the format's version.
func Save(path string, value any) error {
	var data bytes.Buffer
	zip, err := gzip.NewWriterLevel(&data, gzip.BestSpeed)
	if err != nil {
		return err
	}
	if err := errors.Join(gob.NewEncoder(zip).Encode(value), zip.Close()); err != nil {
		return err
	}
	return WriteFile(path, data.Bytes())
}

// Load reads what [Save] wrote. A missing or damaged file gives the zero value: it is only a cache.
func Load[T any](path string) T {
	var value, zero T
	file, err := os.Open(path)
	if err != nil {
		return zero
	}
	defer file.Close()
	zip, err := gzip.NewReader(file)
	if err != nil || gob.NewDecoder(zip).Decode(&value) != nil {
		return zero
	}
	// gzip compares its checksum only at the end.
	if _, err := io.Copy(io.Discard, zip); err != nil {
		return zero
	}
	return value
}
