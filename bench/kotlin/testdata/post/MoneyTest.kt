package post

import kotlin.test.Test
import kotlin.test.assertEquals

class MoneyTest {
    @Test
    fun `adds amounts`() = assertEquals(Money(12), Money(5) + Money(7))

    @Test
    fun `takes a percentage`() = assertEquals(Money(20), Money(200).percent(10))

    @Test
    fun `rounds half a cent up`() = assertEquals(Money(3), Money(25).percent(10))

    @Test
    fun `is at least the floor`() = assertEquals(Money(9), Money(4) atLeast Money(9))

    @Test
    fun `totals a list`() = assertEquals(Money(6), listOf(Money(1), Money(2), Money(3)).total())

    @Test
    fun `is written in euros`() = assertEquals(listOf("12.34", "0.07"), listOf(Money(1234).euros, Money(7).euros))
}
