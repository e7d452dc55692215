package post

import io.kotest.core.spec.style.DescribeSpec
import io.kotest.core.spec.style.FunSpec
import io.kotest.core.spec.style.StringSpec
import io.kotest.matchers.shouldBe

class TariffSpecTest : FunSpec({
    test("a step begins at 501 g") {
        ByWeight().price(Parcel(501)).cents shouldBe 300
    }
    context("with options") {
        test("glass costs more") {
            ByWeight().price(Parcel(100, extras = listOf(Extra.Fragile))).cents shouldBe 400
        }
    }
})

class TextSpecTest : StringSpec() {
    init {
        "blanks are joined" {
            " a  b ".tidy() shouldBe "a b"
        }
        "a code has a last digit" {
            checkDigit("1234") shouldBe 2
        }
    }
}

class ZoneSpecTest : DescribeSpec({
    describe("a far zone") {
        it("is slow") {
            Zone.FAR.days(false) shouldBe 12
        }
    }
})
