package trace

// Detail is large, and when thousands of tests fail it is much the same for all of them. So the
// first detailOfAnyClass failures get it, and then only each class's first detailOfEachClass, up to
// detailInAll. The tracer keeps to this in each JVM, and Read over all of them.
const (
	detailOfAnyClass  = 200
	detailOfEachClass = 3
	detailInAll       = 300
)

type detailQuota struct {
	taken        int
	takenByClass map[string]int
}

// take reports whether a failure of this class gets detail, and if so counts it.
func (q *detailQuota) take(class string) bool {
	if q.taken >= detailInAll || q.taken >= detailOfAnyClass && q.takenByClass[class] >= detailOfEachClass {
		return false
	}
	q.taken++
	q.takenByClass[class]++
	return true
}
