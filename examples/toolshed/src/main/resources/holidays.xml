<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE properties SYSTEM "http://java.sun.com/dtd/properties.dtd">
<properties>
  <comment>Days on which the shed stays closed</comment>
  <entry key="2025-01-01">New Year</entry>
  <entry key="2025-04-18">Good Friday</entry>
  <entry key="2025-04-21">Easter Monday</entry>
  <entry key="2025-05-01">May Day</entry>
  <entry key="2025-12-25">Christmas</entry>
  <entry key="2025-12-26">Boxing Day</entry>
</properties>
