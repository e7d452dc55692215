package llm

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// silence measures how long the server has owed an answer and given none.
type silence struct {
	mu    sync.Mutex
	open  int
	since time.Time
}

func (s *silence) begin() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open++; s.open == 1 {
		s.since = time.Now()
	}
}

func (s *silence) end(answered bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open--; answered {
		s.since = time.Now()
	}
}

func (s *silence) length() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == 0 {
		return 0
	}
	return time.Since(s.since)
}

// milestone rounds a wait down to one that is worth telling of, so that a terminal gets few lines.
func milestone(wait time.Duration) time.Duration {
	if wait < 30*time.Second {
		return min(wait, 10*time.Second).Truncate(10 * time.Second)
	}
	return max(wait.Truncate(time.Minute), 30*time.Second)
}

// TellWaits tells the user, until ctx ends, whenever the server has long been silent, and when it
// answers again.
func (c *Client) TellWaits(ctx context.Context, tell func(message string)) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	var told time.Duration
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		switch wait := milestone(c.silence.length()); {
		case wait > told:
			tell(fmt.Sprintf("Waiting for %s: no answer for over %s", c.Server(), inWords(wait)))
			told = wait
		case wait < told:
			tell("Asking " + c.completer.Model())
			told = 0
		}
	}
}

func inWords(d time.Duration) string {
	if d >= time.Minute {
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%g s", d.Seconds())
}
