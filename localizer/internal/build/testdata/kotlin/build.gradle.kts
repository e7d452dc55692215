subprojects {
    apply(plugin = "java-library")
    dependencies {
        if (name == "app") "implementation"(project(":core"))
        "testImplementation"("org.junit.jupiter:junit-jupiter:5.14.4")
        "testRuntimeOnly"("org.junit.platform:junit-platform-launcher:1.14.4")
    }
    tasks.withType<Test>().configureEach {
        useJUnitPlatform()
        jvmArgs("-Dledger.currency=euro")
        exclude("**/*IT.class")
    }
}
