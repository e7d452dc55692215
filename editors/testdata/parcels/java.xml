<testsuite name="post.DepotTest" tests="1" errors="1">
<testcase classname="post.DepotTest" name="one overseas" time="0.01">
<error type="java.lang.ArithmeticException" message="/ by zero">java.lang.ArithmeticException: / by zero
	at post.Customs.duty(Customs.java:12)
	at post.Depot.quote(Depot.kt:40)
	at post.Depot$quote$1.invokeSuspend(Depot.kt)
	at post.DepotTest.one overseas(DepotTest.kt:53)
</error></testcase></testsuite>
