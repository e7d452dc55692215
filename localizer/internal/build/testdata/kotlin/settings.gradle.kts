rootProject.name = "ledger"
include("core", "app")
dependencyResolutionManagement { repositories { mavenLocal() } }
