package post

/** An amount in cents. */
@JvmInline
value class Money(val cents: Int) {
    operator fun plus(other: Money) = Money(cents + other.cents)

    fun percent(rate: Int): Money {
        return Money((cents * rate + 50) / 100)
    }
}

infix fun Money.atLeast(floor: Money): Money = if (cents < floor.cents) floor else this

fun Iterable<Money>.total(): Money = fold(Money(0)) { sum, next -> sum + next }

val Money.euros: String
    get() = "${cents / 100}.${(cents % 100).toString().padStart(2, '0')}"
