package post

import kotlin.test.Test
import kotlin.test.assertEquals

class FeesTest {
    @Test
    fun `fragile has a flat fee`() = assertEquals(Money(250), Fees.of(Extra.Fragile, Money(1000)))

    @Test
    fun `express costs half`() = assertEquals(Money(500), Fees.of(Extra.Express, Money(1000)))

    @Test
    fun `insurance goes by worth`() = assertEquals(Money(200), Fees.of(Extra.Insured(Money(10_000)), Money(1)))
}

class ByWeightTest {
    @Test
    fun `counts started steps`() = assertEquals(listOf(1, 1, 2), listOf(1, 500, 501).map { ByWeight().steps(it) })

    @Test
    fun `the base grows with the zone`() = assertEquals(Money(400), ByWeight(100).base(Parcel(1000, Zone.NEAR)))
}
