package java

func parseTolerantly(c copier, words *tokens) (syntax, error) {
	return c.parse([]byte(words.text))
}
