package java

import "slices"

// packed is text without its comments and indentation, on which the parser would spend much of its time.
type packed struct {
	text []byte
	// Each run of adjacent tokens starts at starts[i] here, and at origins[i] in the source.
	starts, origins []int32
}

// pack takes the tokens' text, or a rewrite of it with the same offsets.
func (t *tokens) pack(text []byte) packed {
	p := packed{make([]byte, 0, len(text)/2), make([]int32, 1, len(t.List)/2+1), make([]int32, 1, len(t.List)/2+1)}
	end := int32(0)
	for _, r := range t.List {
		if r.Start > end {
			p.text = append(p.text, '\n')
			p.starts, p.origins = append(p.starts, int32(len(p.text))), append(p.origins, r.Start)
		}
		p.text, end = append(p.text, text[r.Start:r.End]...), r.End
	}
	return p
}

// start and end turn the bounds of a node into offsets in the source.
func (p *packed) start(offset int32) int32 {
	i, _ := slices.BinarySearch(p.starts, offset+1)
	return p.origins[i-1] + offset - p.starts[i-1]
}

func (p *packed) end(offset int32) int32 {
	if offset == 0 {
		return 0
	}
	return p.start(offset-1) + 1
}
