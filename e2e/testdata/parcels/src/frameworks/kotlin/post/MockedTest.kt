package post

import io.mockk.every
import io.mockk.mockk
import io.mockk.spyk
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlinx.coroutines.runBlocking

class MockedTest {
    @Test
    fun `a mock's code does not run`() = runBlocking {
        val tariff = mockk<ByWeight>()
        every { tariff.price(any()) } returns Money(7)
        assertEquals(7, Depot(tariff).quote(Parcel(1)))
    }

    @Test
    fun `a spy's code does`() = assertEquals(300, spyk(ByWeight()).price(Parcel(501)).cents)
}
