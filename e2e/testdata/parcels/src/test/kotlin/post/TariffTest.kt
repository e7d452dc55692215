package post

import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import org.junit.jupiter.api.Nested
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.CsvSource

class TariffTest {
    private val tariff = ByWeight()

    private fun cents(grams: Int, vararg extras: Extra) = tariff.price(Parcel(grams, extras = extras.toList())).cents

    @ParameterizedTest
    @CsvSource("1, 150", "500, 150", "501, 300", "30000, 9000")
    fun `costs more with weight`(grams: Int, expected: Int) = assertEquals(expected, cents(grams))

    @Test
    fun `refuses what is too heavy`() {
        assertFailsWith<IllegalArgumentException> { cents(30_001) }
    }

    @Test
    fun `a large box costs more`() = assertEquals(600, tariff.price(Parcel(100, side = 20)).cents)

    @Test
    fun `abroad costs more`() = assertEquals(900, tariff.price(Parcel(1.5, Zone.NEAR)).cents)

    @Test
    fun `a flat rate stops at its limit`() = assertEquals(1000, tariff.capped(1000).price(Parcel(9000)).cents)

    @Test
    fun `a flat rate leaves small prices`() = assertEquals(150, tariff.capped(1000).price(Parcel(90)).cents)

    @Nested
    inner class Options {
        @Test
        fun `glass costs more`() = assertEquals(400, cents(100, Extra.Fragile))

        @Test
        fun `speed costs half again`() = assertEquals(450, cents(600, Extra.Express))

        @Test
        fun `cheap goods pay the least cover`() = assertEquals(250, cents(100, Extra.Insured(Money(900))))

        @Test
        fun `dear goods pay by worth`() = assertEquals(651, cents(100, Extra.Insured(Money(25_030))))

        @Test
        fun `several add up`() = assertEquals(475, cents(100, Extra.Fragile, Extra.Express))
    }
}
