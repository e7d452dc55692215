package build

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/gitcmd"
)

// extra says why an entry is copied only if the project names it, or it is small.
type extra uint8

const (
	none    extra = iota
	own           // large data of the project or of its output
	foreign       // ignored by Git, beside the build in its repository, or behind a link
	distant       // outside the repository: copied only if its path is named
)

type size struct{ bytes, files int64 }

func (s size) plus(other size) size  { return size{s.bytes + other.bytes, s.files + other.files} }
func (s size) minus(other size) size { return size{s.bytes - other.bytes, s.files - other.files} }
func (s size) fits(limit size) bool  { return s.bytes <= limit.bytes && s.files <= limit.files }
func (s size) cap(limit size) size   { return size{min(s.bytes, limit.bytes), min(s.files, limit.files)} }

// largeFile is the size from which a file outside the sources is an extra.
const largeFile = 32 << 20

// The room that extras may take: each kind in all, and one entry of it.
var (
	namedAllowance, namedFolder    = size{4 << 30, 200_000}, size{512 << 20, 50_000}
	foreignAllowance, foreignEntry = size{64 << 20, 10_000}, size{largeFile - 1, 2_000}
	ownAllowance                   = size{256 << 20, 100_000}
)

// contents is what a copy holds and lacks.
type contents struct {
	top *node
	// data are the extras that were taken, and leftOut the user's paths of those that were not.
	data    []*node
	leftOut []string
}

// scan decides what the copy must hold. It moves m.top up if the project names files above it.
func (m *mirror) scan(ctx context.Context, args []string) (*contents, error) {
	ignored := ignoredByGit(ctx, m.trees)
	var named *fileNames
	for {
		info, err := os.Stat(m.top)
		if err != nil {
			return nil, err
		}
		s, top := &scanner{mirror: m, ignored: ignored}, &node{path: m.top, info: info}
		s.scanDir(ctx, top, false)
		if named == nil {
			named = m.readMentions(ctx, top, args)
			if above := named.topFor(m.top); above != m.top {
				m.top = above
				continue
			}
		}
		for _, path := range s.linked {
			named.want(path)
		}
		c := &chooser{scanner: s, named: named, room: namedAllowance, contents: contents{top: top}}
		c.choose(ctx)
		return &c.contents, ctx.Err()
	}
}

// ignoredByGit returns the topmost ignored paths. Without an answer, size alone tells what is bulk.
func ignoredByGit(ctx context.Context, trees []string) map[string]bool {
	ignored := map[string]bool{}
	for _, tree := range trees {
		if nearest(tree, ".git") == "" {
			continue
		}
		out, _ := gitcmd.Run(ctx, tree, "", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
		for name := range strings.SplitSeq(string(out), "\x00") {
			ignored[filepath.Join(tree, name)] = true
		}
	}
	return ignored
}

// chooser takes the extras that the project names, and then the small ones while there is room.
type chooser struct {
	*scanner
	contents
	named *fileNames
	room  size // for what is named
}

func (c *chooser) choose(ctx context.Context) {
	var extras []*node
	c.top.walk(func(dir *node) {
		for _, n := range dir.children {
			if n.extra != none {
				extras = append(extras, n)
			}
		}
	})
	// Files come first, the smallest first, since they are settings more often than data.
	weight := func(n *node) int64 {
		if n.info.IsDir() {
			return 1 << 62
		}
		return n.info.Size()
	}
	slices.SortStableFunc(extras, func(a, b *node) int { return cmp.Compare(weight(a), weight(b)) })
	ownRoom, foreignRoom := ownAllowance, foreignAllowance
	for _, n := range extras {
		switch {
		case n.extra == distant && c.named.of(n) == unnamed:
		case n.extra == own && c.takeWhole(ctx, n, &ownRoom, ownAllowance):
		case n.extra == foreign && c.takeWhole(ctx, n, &foreignRoom, foreignEntry):
		default:
			c.takeNamed(ctx, n)
		}
		if n.taken {
			c.data = append(c.data, n)
		}
	}
	c.leftOut = appendNew(c.leftOut, slices.Concat(c.unlinked, c.packages)...)
}

// takeWhole takes n with all in it if that fits both the room and the limit.
func (c *chooser) takeWhole(ctx context.Context, n *node, room *size, limit size) bool {
	var total size
	if n.taken = c.expand(ctx, n, &total, limit.cap(*room)); !n.taken {
		// Looking costs time too, which a large repository's many folders would add up.
		n.children, total = nil, size{files: total.files / 4}
	}
	*room = room.minus(total)
	return n.taken
}

// expand lists all below n, and reports whether the total stayed within the limit.
func (c *chooser) expand(ctx context.Context, n *node, total *size, limit size) bool {
	if n.link != "" || !n.info.IsDir() {
		if total.files++; n.link == "" {
			total.bytes += n.info.Size()
		}
		return total.fits(limit)
	}
	total.files++
	n.children = c.list(ctx, n)
	return total.fits(limit) && !slices.ContainsFunc(n.children, func(child *node) bool {
		child.extra = none
		return !c.expand(ctx, child, total, limit)
	})
}

// takeNamed takes what the project names of n: all, or some of its entries. The rest is left out.
func (c *chooser) takeNamed(ctx context.Context, n *node) {
	how := c.named.of(n)
	limit := namedAllowance
	if n.info.IsDir() {
		limit = namedFolder
	}
	switch {
	case how == unnamed:
	case (how == entirely || n.link != "" || !n.info.IsDir()) && c.takeWhole(ctx, n, &c.room, limit):
		return
	case n.info.IsDir() && n.link == "":
		// A small folder is worth having whole, as tests may list it.
		if n.extra != distant && c.takeWhole(ctx, n, &c.room, foreignEntry) {
			return
		}
		n.taken, n.children = true, c.list(ctx, n)
		lacks := false
		for _, child := range n.children {
			if child.extra = n.extra; c.named.of(child) == unnamed {
				lacks = true
			} else {
				c.takeNamed(ctx, child)
			}
		}
		if !lacks || n.extra == distant && how != entirely {
			return
		}
	}
	c.leftOut = append(c.leftOut, n.path)
}
