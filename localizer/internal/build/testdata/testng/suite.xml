<suite name="rates">
  <parameter name="region" value="eu"/>
  <test name="all">
    <classes>
      <class name="rates.RegionCheck"/>
    </classes>
  </test>
</suite>
