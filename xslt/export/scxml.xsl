<?xml version="1.0" encoding="UTF-8"?>
<!-- A state machine as W3C SCXML: its states and transitions. The code has been prepared, as
     write_translation.h and write_content.h in engine/front/exchange/scxml say. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:m="urn:rube:mxl:1" xmlns:host="urn:rube:host:1"
                xmlns:exsl="http://exslt.org/common" xmlns:str="http://exslt.org/strings"
                xmlns:func="http://exslt.org/functions" xmlns:math="http://exslt.org/math"
                xmlns:geo="urn:rube:geometry" xmlns="http://www.w3.org/2005/07/scxml"
                extension-element-prefixes="func" exclude-result-prefixes="m host exsl str math geo">

  <xsl:include href="scxml-code.xsl"/>
  <xsl:include href="scxml-geometry.xsl"/>
  <xsl:include href="geometry.xsl"/>
  <xsl:include href="points.xsl"/>

  <!-- A chart is known by the id that XSLT gives its outermost <fsm>. -->
  <xsl:key name="state" match="m:state | m:parallel | m:final | m:history"
           use="concat(generate-id(ancestor::m:fsm[not(parent::m:state)][1]), ' ', @id)"/>
  <xsl:key name="leaving" match="m:transition"
           use="concat(generate-id(ancestor::m:fsm[not(parent::m:state)][1]), ' ', (../@id | @from)[last()])"/>

  <xsl:variable name="model" select="/m:mxl"/>
  <xsl:variable name="is-wrapped" select="$late or $model/m:input/m:transition"/>

  <xsl:template match="/">
    <xsl:apply-templates select="m:mxl/m:fsm" mode="chart"/>
  </xsl:template>

  <xsl:template match="m:fsm" mode="chart">
    <xsl:variable name="body">
      <xsl:apply-templates select=".." mode="data"/>
      <xsl:apply-templates select="." mode="top-states"/>
    </xsl:variable>
    <xsl:variable name="name" select="normalize-space(@label | self::*[not(@lang = 'javascript')]/parent::m:mxl/@name)"/>
    <scxml version="1.0" datamodel="ecmascript">
      <xsl:if test="not(exsl:node-set($body)//*[self::*[local-name() = 'data' or local-name() = 'script'
                    or local-name() = 'assign' or local-name() = 'foreach' or local-name() = 'param']
                    or @cond or @idlocation or @*[contains(local-name(), 'expr')]])">
        <xsl:attribute name="datamodel">null</xsl:attribute>
      </xsl:if>
      <xsl:if test="$name">
        <xsl:attribute name="name"><xsl:value-of select="translate($name, ' ', '_')"/></xsl:attribute>
      </xsl:if>
      <xsl:if test="@initial or parent::m:mxl[$is-wrapped]">
        <xsl:attribute name="initial"><xsl:call-template name="default-states"/></xsl:attribute>
      </xsl:if>
      <xsl:call-template name="editor-version"/>
      <xsl:apply-templates select="../m:title | ../m:description | m:description" mode="note"/>
      <xsl:apply-templates select="." mode="editorinfo"/>
      <xsl:copy-of select="$body"/>
    </scxml>
  </xsl:template>

  <!-- One more state around the others assigns the late data, and stores inputs that none takes. -->
  <xsl:template match="m:fsm" mode="top-states">
    <xsl:choose>
      <xsl:when test="parent::m:mxl and $is-wrapped">
        <state id="{../@whole}">
          <xsl:call-template name="assign-late"/>
          <xsl:apply-templates select="../m:input/m:transition"/>
          <xsl:apply-templates select="m:state | m:parallel"/>
        </state>
        <xsl:apply-templates select="m:final"/>
      </xsl:when>
      <xsl:otherwise><xsl:apply-templates select="m:state | m:parallel | m:final"/></xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- Ids. In JavaScript a label without white space is the id that an import has kept. -->

  <xsl:template match="*" mode="id">
    <xsl:variable name="kept" select="@label[. != '' and . = translate(normalize-space(), ' ', '')]
                                      [(../@lang | parent::*[@id]/ancestor::*/@lang)[last()] = 'javascript']"/>
    <xsl:value-of select="$kept | (@id | @name)[not($kept)]"/>
  </xsl:template>

  <!-- Those of the states that `names` lists, in the context's chart. -->
  <xsl:template name="ids">
    <xsl:param name="names"/>
    <xsl:variable name="chart" select="ancestor-or-self::m:fsm[not(parent::m:state)][1]"/>
    <xsl:for-each select="str:tokenize($names)">
      <xsl:variable name="name" select="string()"/>
      <xsl:if test="position() > 1"><xsl:text> </xsl:text></xsl:if>
      <xsl:for-each select="$chart">
        <xsl:apply-templates select="key('state', concat(generate-id(), ' ', $name))" mode="id"/>
      </xsl:for-each>
    </xsl:for-each>
  </xsl:template>

  <!-- Those of the states that the context enters by default, unless that is by way of `besides`. -->
  <xsl:template name="default-states">
    <xsl:param name="besides" select="''"/>
    <xsl:variable name="initial" select="normalize-space(concat(@initial, ' ', m:fsm/@initial))"/>
    <xsl:variable name="children" select="(. | m:fsm)/*[self::m:state or self::m:parallel or self::m:final]"/>
    <xsl:choose>
      <xsl:when test="$initial and $initial != $besides">
        <xsl:call-template name="ids"><xsl:with-param name="names" select="$initial"/></xsl:call-template>
      </xsl:when>
      <xsl:otherwise>
        <xsl:for-each select="$children[position() = 1 or parent::m:parallel]">
          <xsl:if test="position() > 1"><xsl:text> </xsl:text></xsl:if>
          <xsl:apply-templates select="." mode="id"/>
        </xsl:for-each>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <!-- States -->

  <xsl:template match="m:state | m:parallel | m:final">
    <xsl:variable name="leaving"
                  select="key('leaving', concat(generate-id(ancestor::m:fsm[not(parent::m:state)][1]), ' ', @id))"/>
    <xsl:variable name="initial" select="normalize-space(concat(@initial, ' ', m:fsm/@initial))"/>
    <xsl:variable name="start" select="(. | m:fsm)/m:history[@type = 'none' and @id = $initial]"/>
    <xsl:apply-templates select="@label" mode="note"/>
    <xsl:element name="{local-name()}">
      <xsl:attribute name="id"><xsl:apply-templates select="." mode="id"/></xsl:attribute>
      <xsl:if test="$initial and not($start)">
        <xsl:attribute name="initial"><xsl:call-template name="default-states"/></xsl:attribute>
      </xsl:if>
      <xsl:apply-templates select="(. | m:fsm)/m:description" mode="note"/>
      <xsl:apply-templates select="." mode="editorinfo"/>
      <xsl:for-each select="$start">
        <initial><xsl:apply-templates select="." mode="default"/></initial>
      </xsl:for-each>
      <xsl:apply-templates select="." mode="restart"/>
      <xsl:apply-templates select="m:entry"/>
      <xsl:if test="$leaving/@after">
        <onentry><xsl:apply-templates select="$leaving" mode="set-timer"/></onentry>
        <onexit><xsl:apply-templates select="$leaving" mode="cancel-timer"/></onexit>
      </xsl:if>
      <xsl:apply-templates select="m:exit"/>
      <xsl:apply-templates select="$leaving"/>
      <xsl:apply-templates select="m:invoke"/>
      <xsl:apply-templates select="(. | m:fsm)/*[self::m:state or self::m:parallel or self::m:final
                                                 or self::m:history[not(@type = 'none')]]"/>
      <xsl:for-each select="self::m:final/m:as[*]">
        <donedata><xsl:apply-templates select="." mode="content"/></donedata>
      </xsl:for-each>
    </xsl:element>
  </xsl:template>

  <xsl:template match="m:history">
    <xsl:apply-templates select="@label | m:description" mode="note"/>
    <history>
      <xsl:attribute name="id"><xsl:apply-templates select="." mode="id"/></xsl:attribute>
      <xsl:copy-of select="@type"/>
      <xsl:apply-templates select="." mode="editorinfo"/>
      <xsl:apply-templates select="." mode="default"/>
    </history>
  </xsl:template>

  <!-- In SCXML a history must have a transition, so the parent's default is spelt out. -->
  <xsl:template match="m:history" mode="default">
    <xsl:variable name="own"
                  select="key('leaving', concat(generate-id(ancestor::m:fsm[not(parent::m:state)][1]), ' ', @id))"/>
    <xsl:variable name="parent" select="ancestor::*[not(self::m:fsm)][1]"/>
    <xsl:variable name="first" select="($parent | $parent/m:fsm)/m:history
        [@id != current()/@id and @id = normalize-space(concat($parent/@initial, ' ', $parent/m:fsm/@initial))]"/>
    <xsl:variable name="id" select="@id"/>
    <xsl:apply-templates select="$own"/>
    <xsl:apply-templates select="$first[not($own)]" mode="default"/>
    <xsl:for-each select="$parent[not($own or $first)]">
      <transition>
        <xsl:attribute name="target">
          <xsl:call-template name="default-states"><xsl:with-param name="besides" select="$id"/></xsl:call-template>
        </xsl:attribute>
      </transition>
    </xsl:for-each>
  </xsl:template>

  <!-- Transitions. Each mode is applied to all that leave one state, so positions agree. -->

  <xsl:template name="timer">
    <xsl:value-of select="concat('after.', (../@id | @from)[last()], '.', position())"/>
  </xsl:template>

  <xsl:template match="m:transition">
    <xsl:apply-templates select="@id | @label | m:description" mode="note"/>
    <transition>
      <xsl:if test="@on">
        <xsl:attribute name="event"><xsl:value-of select="normalize-space(@on)"/></xsl:attribute>
      </xsl:if>
      <xsl:if test="@after">
        <xsl:attribute name="event"><xsl:call-template name="timer"/></xsl:attribute>
      </xsl:if>
      <xsl:if test="not(@on or @after or @to or m:as/@cond)">
        <xsl:attribute name="cond">true</xsl:attribute>
      </xsl:if>
      <xsl:copy-of select="m:as/@cond"/>
      <xsl:if test="@to">
        <xsl:attribute name="target">
          <xsl:call-template name="ids"><xsl:with-param name="names" select="@to"/></xsl:call-template>
        </xsl:attribute>
      </xsl:if>
      <xsl:copy-of select="@type"/>
      <xsl:apply-templates select="m:as" mode="content"/>
      <xsl:apply-templates select="." mode="editorinfo"/>
    </transition>
  </xsl:template>

  <xsl:template match="m:transition" mode="set-timer"/>
  <xsl:template match="m:transition" mode="cancel-timer"/>

  <xsl:template match="m:transition[@after]" mode="set-timer" name="send-timer">
    <xsl:variable name="timer"><xsl:call-template name="timer"/></xsl:variable>
    <send event="{$timer}" id="{$timer}">
      <xsl:attribute name="delay{substring('expr', 1 div boolean(@finite))}">
        <xsl:value-of select="@after"/>
      </xsl:attribute>
    </send>
  </xsl:template>

  <xsl:template match="m:transition[@finite and /m:mxl/@infinite]" mode="set-timer" priority="1">
    <if cond="{@finite}"><xsl:call-template name="send-timer"/></if>
  </xsl:template>

  <xsl:template match="m:transition[@after]" mode="cancel-timer">
    <xsl:variable name="timer"><xsl:call-template name="timer"/></xsl:variable>
    <cancel sendid="{$timer}"/>
  </xsl:template>

  <!-- Words for readers become comments, which cannot hold two hyphens in a row. -->

  <xsl:template match="* | @*" mode="note">
    <xsl:variable name="id"><xsl:apply-templates select=".." mode="id"/></xsl:variable>
    <xsl:if test="normalize-space() and (self::* or parent::m:transition or . != $id)">
      <xsl:text>&#10;</xsl:text>
      <xsl:comment>
        <xsl:value-of select="concat(' ', str:replace(str:replace(normalize-space(), '--', '- -'), '--', '- -'), ' ')"/>
      </xsl:comment>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
