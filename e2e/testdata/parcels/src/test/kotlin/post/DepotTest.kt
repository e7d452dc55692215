package post

import kotlin.test.BeforeTest
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlinx.coroutines.runBlocking

class DepotTest {
    private val depot = Depot()

    @BeforeTest
    fun open() {
        depot.town = "Ely"
    }

    private fun accept(vararg parcels: Parcel) = parcels.forEach { depot += it }

    @Test
    fun `near ones leave first`() {
        accept(Parcel(3, Zone.FAR), Parcel(2, Zone.NEAR), Parcel(1))
        assertEquals(listOf(1, 2, 3), depot.queue().map { it.grams })
    }

    @Test
    fun `urgent ones overtake`() {
        accept(Parcel(2), Parcel(1, Zone.NEAR, extras = listOf(Extra.Express)))
        assertEquals(listOf(1, 2), depot.queue().map { it.grams })
    }

    @Test
    fun `a van is filled to the brim`() {
        accept(Parcel(3000), Parcel(2000), Parcel(1))
        assertEquals(listOf(2, 1), depot.vans())
    }

    @Test
    fun `no van is tiny`() {
        depot.vanGrams = 5
        accept(Parcel(400), Parcel(400), Parcel(400))
        assertEquals(listOf(2, 1), depot.vans())
    }

    @Test
    fun `each gets a code`() {
        accept(Parcel(1), Parcel(2))
        assertEquals(listOf("709", "718"), depot.numbers(70).toList())
    }

    @Test
    fun `one at home`() = runBlocking { assertEquals(300, depot.quote(Parcel(700))) }

    @Test
    fun `one overseas`() = runBlocking { assertEquals(1850, depot.quote(Parcel(1500, Zone.FAR))) }

    @Test
    fun `several are cheaper`() = runBlocking {
        accept(Parcel(100), Parcel(100), Parcel(700))
        assertEquals(580, depot.quoteAll())
    }

    @Test
    fun `some need two hands`() = runBlocking {
        accept(Parcel(2000), Parcel(2001))
        assertEquals(listOf(2001), depot.heavy().map { it.grams })
    }

    @Test
    fun `a new customer pays in full`() {
        accept(Parcel(100), Parcel(700))
        assertEquals("Ely: Bo Ek pays 4.50", depot.Receipt(loyalty(0)).text("Bo   Ek"))
    }

    @Test
    fun `an old customer pays less`() {
        accept(Parcel(100), Parcel(700))
        assertEquals("Ely: Maximiliane~ pays 4.05", depot.Receipt(loyalty(10)).text("Maximiliane Ek"))
    }
}
