<?xml version="1.0" encoding="UTF-8"?>
<!-- Warnings of whatever the import does not read, once for each kind. A part of pnml.xsl. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:func="http://exslt.org/functions" xmlns:str="http://exslt.org/strings"
                xmlns:host="urn:rube:host:1" xmlns:pn="urn:rube:pnml" xmlns="urn:rube:mxl:1"
                extension-element-prefixes="func" exclude-result-prefixes="str host pn">

  <xsl:template match="*" mode="losses">
    <xsl:value-of select="host:warning-once(., concat('&lt;', name(), '> in &lt;', name(..),
                                                      '> is left out, here and wherever it stands'))"/>
  </xsl:template>

  <xsl:template match="toolspecific" mode="losses">
    <xsl:value-of select="host:warning-once(., concat('what is meant for the tool ',
                                                      host:quoted(@tool), ' is left out'))"/>
  </xsl:template>

  <xsl:template mode="losses" match="net | page | place | transition | arc | referencePlace |
                    referenceTransition | toolspecific[@tool = 'Petri.NET'] |
                    toolspecific[@tool = 'StochasticPetriNet']">
    <xsl:if test="self::page and (parent::page or preceding-sibling::page[1])">
      <xsl:value-of select="host:warning-once(., 'the pages of a net are joined into one')"/>
    </xsl:if>
    <xsl:if test="@guard and @guard != 'true'">
      <xsl:value-of select="host:warning(@guard, concat('the guard of ', host:quoted(pn:name(.)),
                                                        ' is left out'))"/>
    </xsl:if>
    <xsl:apply-templates select="*" mode="losses"/>
  </xsl:template>

  <xsl:template mode="losses" priority="1"
                match="property[@key = 'executionPolicy'][. != 'race (enabling memory)']">
    <xsl:value-of select="host:warning(., concat('the policy ', host:quoted(.), ' is left out: ',
                              'transitions race, and one that is disabled forgets its delay'))"/>
  </xsl:template>

  <!-- What is read. -->
  <xsl:template mode="losses" match="name | place/initialMarking | place//capacity | arc/type |
                    arc/arctype | arc/inscription | arc/toolspecific/weight | transition/rate |
                    transition/timed | transition/infiniteServer | transition//priority | silent |
                    toolspecific/property | net/token | net/tokenclass | definition | labels |
                    net/finalmarkings | toolspecific[@tool = 'rube'] |
                    toolspecific[@tool = 'ProM' or @tool = 'PIPE'][not(*)]"/>

  <!-- What concerns only the picture. -->
  <xsl:template mode="losses" match="graphics | arcpath | orientation | textalign | textvisible"/>

  <!-- What says nothing. -->
  <xsl:template mode="losses" match="tagged[not(value = 'true')] | interface[. = 'False'] |
                    important[. = 'False'] | abnormal[. = 'False'] | condition[not(node())] |
                    command[not(node())] | declaration[not(structure/declarations/*)] |
                    variables[not(*)]"/>
</xsl:stylesheet>
