package post

enum class Zone(val factor: Int) {
    HOME(1),
    NEAR(2),
    FAR(4) {
        override fun days(express: Boolean) = if (express) 4 else 12
    };

    open fun days(express: Boolean): Int = if (express) factor else factor + 2
}

sealed interface Extra {
    data class Insured(val worth: Money) : Extra
    data object Fragile : Extra
    data object Express : Extra
}

data class Parcel(
    val grams: Int,
    val zone: Zone = Zone.HOME,
    val side: Int = 10,
    val extras: List<Extra> = emptyList(),
) {
    init {
        require(grams in 1..<30_001) { "cannot carry $grams g" }
    }

    private val bulk = side * side * side / 5

    val billedGrams: Int
        get() = maxOf(grams, bulk)

    val express by lazy {
        extras.countOf<Extra.Express>() > 0
    }

    constructor(kilos: Double, zone: Zone) : this(
        (kilos * 1000).toInt(),
        zone,
    )

    companion object {
        private val letterGrams = 4 * 5

        @JvmStatic
        fun letter(sheets: Int): Parcel {
            return Parcel(letterGrams + 5 * sheets, side = 1)
        }
    }
}
