package junit

import (
	"hash/maphash"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// pool holds what the reports of one load have kept so far. When thousands of tests fail for one
// cause, their stacks are equal or nearly so, and each is parsed and held only once.
type pool struct {
	seed  maphash.Seed
	texts map[string]string
	// frames are by their line of text. stacks and chains are by hash.
	frames map[string]testrun.Frame
	stacks map[uint64][]testrun.Frame
	chains map[uint64][]testrun.Throwable
	// stackTextBytes is the size of the stack traces among texts.
	stackTextBytes int
}

func newPool() *pool {
	return &pool{
		seed: maphash.MakeSeed(), texts: map[string]string{}, frames: map[string]testrun.Frame{},
		stacks: map[uint64][]testrun.Frame{}, chains: map[uint64][]testrun.Throwable{},
	}
}

// stack returns the pool's copy of frames, and whether that is new.
func (p *pool) stack(frames []testrun.Frame) (shared []testrun.Frame, added bool) {
	var hash maphash.Hash
	hash.SetSeed(p.seed)
	for _, f := range frames {
		maphash.WriteComparable(&hash, f)
	}
	if known := p.stacks[hash.Sum64()]; slices.Equal(known, frames) {
		return known, false
	}
	shared = slices.Clip(slices.Clone(frames))
	p.stacks[hash.Sum64()] = shared
	return shared, true
}

// chain returns the pool's chain that equals this one, whose frames are the pool's.
func (p *pool) chain(chain []testrun.Throwable) []testrun.Throwable {
	var hash maphash.Hash
	hash.SetSeed(p.seed)
	for _, t := range chain {
		maphash.WriteComparable(&hash, identityOf(t))
	}
	known := p.chains[hash.Sum64()]
	if slices.EqualFunc(known, chain, func(a, b testrun.Throwable) bool { return identityOf(a) == identityOf(b) }) {
		return known
	}
	p.chains[hash.Sum64()] = chain
	return chain
}

type throwableIdentity struct {
	class, message string
	frames         *testrun.Frame
}

func identityOf(t testrun.Throwable) throwableIdentity {
	id := throwableIdentity{class: t.Type, message: t.Message}
	if len(t.Frames) > 0 {
		id.frames = &t.Frames[0]
	}
	return id
}
