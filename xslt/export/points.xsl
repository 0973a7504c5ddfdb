<?xml version="1.0" encoding="UTF-8"?>
<!-- Reading the points of a <diagram>. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:str="http://exslt.org/strings"
                xmlns:geo="urn:rube:geometry" extension-element-prefixes="func"
                exclude-result-prefixes="str geo">

  <!-- The numbers in a list of points: x and y by turns. -->
  <func:function name="geo:numbers">
    <xsl:param name="points"/>
    <func:result select="str:tokenize(translate($points, '+', ''), ' ,&#9;&#10;&#13;')"/>
  </func:function>

  <func:function name="geo:scale">
    <xsl:param name="diagram"/>
    <func:result select="number(concat($diagram/@scale, substring('1', 1 div not($diagram/@scale))))"/>
  </func:function>
</xsl:stylesheet>
