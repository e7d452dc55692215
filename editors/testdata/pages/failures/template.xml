<testsuite name="pages.OwnersTest">
  <testcase classname="pages.OwnersTest" name="listsOwners">
    <error type="web.RequestException" message="Request processing failed">web.RequestException: Request processing failed
	at web.Browser.get(Browser.java:40)
	at pages.OwnersTest.listsOwners(OwnersTest.java:11)
Caused by: web.TemplateException: No property 'surname' (template: "owner.html" - line 4, col 8)
	at web.Template.render(Template.java:71)
	... 2 more
</error>
  </testcase>
</testsuite>
