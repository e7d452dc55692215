package post

fun interface Discount {
    fun on(price: Money): Money
}

interface Tariff {
    fun base(parcel: Parcel): Money

    fun price(parcel: Parcel): Money {
        val base = base(parcel)
        return base + parcel.extras.map { Fees.of(it, base) }.total()
    }
}

object Fees {
    private val fragile = Money(250)

    fun of(extra: Extra, base: Money): Money = when (extra) {
        is Extra.Insured -> extra.worth.percent(2) atLeast Money(100)
        Extra.Fragile -> fragile
        Extra.Express -> base.percent(50)
    }
}

class ByWeight(private val perStep: Int = 150) : Tariff {
    override fun base(parcel: Parcel) = Money(steps(parcel.billedGrams) * perStep * parcel.zone.factor)

    internal fun steps(grams: Int): Int {
        return (grams + 499) / 500
    }
}

fun Tariff.capped(most: Int): Tariff = object : Tariff {
    override fun base(parcel: Parcel): Money {
        return Money(minOf(this@capped.base(parcel).cents, most))
    }
}

fun loyalty(orders: Int) = Discount { price ->
    price.percent(if (orders >= 10) 90 else 100)
}
