package post

import kotlin.test.Test
import kotlin.test.assertEquals

class TextTest {
    @Test
    fun `tidies blanks`() = assertEquals("a b", "  a   b ".tidy())

    @Test
    fun `leaves short text`() = assertEquals("abc", "abc".cut())

    @Test
    fun `cuts long text`() = assertEquals("abcdefghijk~", "abcdefghijklmno".cut())

    @Test
    fun `computes the check digit`() = assertEquals(4, checkDigit("9638507"))

    @Test
    fun `splits into runs`() = assertEquals(listOf(listOf(1, 2), listOf(3)), listOf(1, 2, 3).runsOf(3) { it })

    @Test
    fun `counts by type`() = assertEquals(2, listOf(1, "a", "b").countOf<String>())
}
