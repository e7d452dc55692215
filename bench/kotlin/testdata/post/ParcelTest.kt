package post

import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

class ParcelTest {
    @Test
    fun `accepts the limits`() = assertEquals(listOf(1, 30_000), listOf(Parcel(1).grams, Parcel(30_000).grams))

    @Test
    fun `refuses no weight`() {
        assertFailsWith<IllegalArgumentException> { Parcel(0) }
    }

    @Test
    fun `is billed by weight`() = assertEquals(900, Parcel(900).billedGrams)

    @Test
    fun `is billed by bulk`() = assertEquals(5400, Parcel(900, side = 30).billedGrams)

    @Test
    fun `is express with that extra`() = assertEquals(true, Parcel(1, extras = listOf(Extra.Express)).express)

    @Test
    fun `is made from kilos`() = assertEquals(2500, Parcel(2.5, Zone.HOME).grams)

    @Test
    fun `a letter weighs by its sheets`() = assertEquals(30, Parcel.letter(2).grams)
}

class ZoneTest {
    @Test
    fun `days at home`() = assertEquals(listOf(1, 3), listOf(Zone.HOME.days(true), Zone.HOME.days(false)))

    @Test
    fun `days nearby`() = assertEquals(4, Zone.NEAR.days(false))

    @Test
    fun `days far away`() = assertEquals(listOf(4, 12), listOf(Zone.FAR.days(true), Zone.FAR.days(false)))
}
