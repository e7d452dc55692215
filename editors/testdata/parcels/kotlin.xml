<testsuite name="post.LabelsTest" tests="1" errors="1">
<testcase classname="post.LabelsTest" name="longName" time="0.01">
<error type="java.lang.IllegalArgumentException" message="Requested character count -7 is less than zero.">java.lang.IllegalArgumentException: Requested character count -7 is less than zero.
	at post.Texts.shorten(Text.kt:15)
	at post.Labels.address(Labels.java:8)
	at post.LabelsTest.longName(LabelsTest.java:15)
</error></testcase></testsuite>
