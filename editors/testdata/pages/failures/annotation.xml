<testsuite name="pages.OwnersTest">
  <testcase classname="pages.OwnersTest" name="listsOwners">
    <failure type="org.opentest4j.AssertionFailedError" message="expected: &lt;200&gt; but was: &lt;404&gt;">org.opentest4j.AssertionFailedError: expected: &lt;200&gt; but was: &lt;404&gt;
	at pages.OwnersTest.listsOwners(OwnersTest.java:11)
</failure>
  </testcase>
</testsuite>
