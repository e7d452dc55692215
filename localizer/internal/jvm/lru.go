package jvm

import (
	"container/list"
	"sync"
)

// lru is a cache with a bound on the total cost of its values. It is safe for concurrent use.
type lru[K comparable, V any] struct {
	mu    sync.Mutex
	room  int
	order list.List
	items map[K]*list.Element
}

type lruItem[K comparable, V any] struct {
	key   K
	value V
	cost  int
}

func newLRU[K comparable, V any](room int) *lru[K, V] {
	return &lru[K, V]{room: room, items: map[K]*list.Element{}}
}

func (c *lru[K, V]) get(key K) (value V, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	element, ok := c.items[key]
	if !ok {
		return value, false
	}
	c.order.MoveToFront(element)
	return element.Value.(lruItem[K, V]).value, true
}

func (c *lru[K, V]) put(key K, value V, cost int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.items[key] != nil {
		return
	}
	c.items[key] = c.order.PushFront(lruItem[K, V]{key, value, cost})
	for c.room -= cost; c.room < 0; {
		c.drop(c.order.Back())
	}
}

func (c *lru[K, V]) remove(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element := c.items[key]; element != nil {
		c.drop(element)
	}
}

func (c *lru[K, V]) drop(element *list.Element) {
	item := c.order.Remove(element).(lruItem[K, V])
	delete(c.items, item.key)
	c.room += item.cost
}
