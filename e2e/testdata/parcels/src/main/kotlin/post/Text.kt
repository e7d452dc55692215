@file:JvmName("Texts")

package post

private val blanks = Regex("\\s+")

fun String.tidy(): String = trim().replace(blanks, " ")

@JvmName("shorten")
fun String.cut(
    width: Int = 12,
    mark: String = "~",
): String {
    if (length <= width) return this
    return take(width - mark.length) + mark
}

fun checkDigit(digits: String): Int {
    fun weight(place: Int): Int {
        return if (place % 2 == 0) 3 else 1
    }
    val sum = digits.mapIndexed { place, digit -> weight(place) * (digit - '0') }.sum()
    return (10 - sum % 10) % 10
}

inline fun <T> Iterable<T>.runsOf(limit: Int, size: (T) -> Int): List<List<T>> {
    val runs = mutableListOf<MutableList<T>>()
    var room = 0
    for (item in this) {
        if (size(item) > room) {
            runs.add(mutableListOf())
            room = limit
        }
        runs.last().add(item)
        room -= size(item)
    }
    return runs
}

inline fun <reified T> Iterable<*>.countOf(): Int {
    return count { it is T }
}
