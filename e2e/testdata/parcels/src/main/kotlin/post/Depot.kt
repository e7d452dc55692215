package post

import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.flow.asFlow
import kotlinx.coroutines.flow.filter
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.yield

class Depot(private val tariff: Tariff = ByWeight()) {
    private val parcels = mutableListOf<Parcel>()
    lateinit var town: String

    var vanGrams = 5000
        set(value) {
            field = value.coerceIn(1000, 40_000)
        }

    operator fun plusAssign(parcel: Parcel) {
        parcels.add(parcel)
    }

    fun queue(): List<Parcel> = parcels.sortedBy {
        it.zone.days(it.express)
    }

    fun vans(): List<Int> = queue().runsOf(vanGrams) { it.grams }.map { it.size }

    fun numbers(first: Int) = sequence {
        for (place in parcels.indices) {
            val digits = (first + place).toString()
            yield(digits + checkDigit(digits))
        }
    }

    suspend fun quote(parcel: Parcel): Int {
        val price = tariff.price(parcel)
        yield()
        return price.cents + Customs.duty(parcel)
    }

    suspend fun quoteAll(): Int = coroutineScope {
        val quotes = parcels.map { async { quote(it) } }.awaitAll()
        quotes.sum() - 10 * (quotes.size - 1)
    }

    suspend fun heavy(): List<Parcel> = parcels.asFlow().filter {
        it.billedGrams > 2000
    }.toList()

    inner class Receipt(private val discount: Discount) {
        fun text(name: String): String {
            val sum = discount.on(parcels.map(tariff::price).total())
            return "$town: ${name.tidy().cut()} pays ${sum.euros}"
        }
    }
}
