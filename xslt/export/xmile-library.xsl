<?xml version="1.0" encoding="UTF-8"?>
<!-- The functions and library blocks of MXL that XMILE lacks, written with those that it has. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:d="urn:rube:dxl:1" exclude-result-prefixes="d">

  <xsl:template name="library">
    <function id="(library).pow" params="x, y">return x ^ y</function>
    <function id="(library).log2" params="x">return ln(x) / ln(2)</function>
    <function id="(library).ceil" params="x">return -floor(-x)</function>
    <function id="(library).trunc" params="x">return x lt 0 ? ceil(x) : floor(x)</function>
    <function id="(library).round" params="x">
      return x lt 0 ? ceil(x - 0.5) : floor(x + 0.5)
    </function>
    <function id="(library).sign" params="x">return x gt 0 ? 1 : x lt 0 ? -1 : 0</function>
    <function id="(library).cbrt" params="x">return sign(x) * abs(x) ^ (1 / 3)</function>
    <function id="(library).hypot" params="x, y">return sqrt(x ^ 2 + y ^ 2)</function>
    <function id="(library).clamp" params="x, low, high">return min(max(x, low), high)</function>
    <function id="(library).sinh" params="x">return (exp(x) - exp(-x)) / 2</function>
    <function id="(library).cosh" params="x">return (exp(x) + exp(-x)) / 2</function>
    <function id="(library).tanh" params="x">return 1 - 2 / (exp(2 * x) + 1)</function>
    <function id="(library).atan2" params="y, x">
      return x == 0 ? sign(y) * pi / 2 : atan(y / x) + (x gt 0 ? 0 : y lt 0 ? -pi : pi)
    </function>
    <function id="(library).random" params="">return uniform(0, 1)</function>
    <function id="(library).bernoulli" params="p">return random() lt p</function>
    <function id="(library).randint" params="low, high">
      return floor(uniform(low, high + 1))
    </function>
    <function id="(library).lognormal" params="mu, sigma">return exp(normal(mu, sigma))</function>
    <function id="(library).weibull" params="shape, scale">
      return scale * exponential(1) ^ (1 / shape)
    </function>
  </xsl:template>

  <!-- An attribute in brackets, or else its default. -->
  <xsl:template name="given">
    <xsl:param name="name"/>
    <xsl:param name="default" select="0"/>
    <xsl:variable name="given" select="@*[name() = $name]"/>
    <xsl:value-of select="concat('(', $given, substring($default, 1 div not($given)), ')')"/>
  </xsl:template>

  <!-- Items are separated by commas or, if there is none, by spaces. -->
  <xsl:template match="@*" mode="array">
    <xsl:value-of select="concat('[', translate(normalize-space(),
                          substring(' ', 1, not(contains(., ','))), ','), ']')"/>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'constant']" mode="output">
    <xsl:value-of select="@value"/>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'product' or @kind = 'hold']" mode="output">
    <xsl:text>in</xsl:text>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'sum']" mode="output">
    <xsl:text>in</xsl:text>
    <xsl:if test="key('into', concat(@id, '.minus'))"> - minus</xsl:if>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'gain']" mode="output">
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'k'"/>
      <xsl:with-param name="default" select="1"/>
    </xsl:call-template>
    <xsl:text> * in</xsl:text>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'saturation']" mode="output">
    <xsl:text>clamp(in, </xsl:text>
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'min'"/>
      <xsl:with-param name="default" select="'-inf'"/>
    </xsl:call-template>
    <xsl:text>, </xsl:text>
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'max'"/>
      <xsl:with-param name="default" select="'inf'"/>
    </xsl:call-template>
    <xsl:text>)</xsl:text>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'step']" mode="output">
    <xsl:text>time ge </xsl:text>
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'at'"/>
      <xsl:with-param name="default" select="1"/>
    </xsl:call-template>
    <xsl:text> ? </xsl:text>
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'to'"/>
      <xsl:with-param name="default" select="1"/>
    </xsl:call-template>
    <xsl:text> : </xsl:text>
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'from'"/>
    </xsl:call-template>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'ramp']" mode="output">
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'initial'"/>
    </xsl:call-template>
    <xsl:text> + </xsl:text>
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'slope'"/>
      <xsl:with-param name="default" select="1"/>
    </xsl:call-template>
    <xsl:text> * max(0, time - </xsl:text>
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'start'"/>
      <xsl:with-param name="default"
                      select="concat($simulation/@start, substring('0', 1, not($simulation/@start)))"/>
    </xsl:call-template>
    <xsl:text>)</xsl:text>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'sine']" mode="output">
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'offset'"/>
    </xsl:call-template>
    <xsl:text> + </xsl:text>
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'amplitude'"/>
      <xsl:with-param name="default" select="1"/>
    </xsl:call-template>
    <xsl:text> * sin(2 * pi * </xsl:text>
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'frequency'"/>
      <xsl:with-param name="default" select="1"/>
    </xsl:call-template>
    <xsl:text> * time + </xsl:text>
    <xsl:call-template name="given">
      <xsl:with-param name="name" select="'phase'"/>
    </xsl:call-template>
    <xsl:text>)</xsl:text>
  </xsl:template>

  <xsl:template match="d:block[@kind = 'lookup']" mode="output">
    <xsl:text>lookup(in, </xsl:text>
    <xsl:apply-templates select="@x" mode="array"/>
    <xsl:text>, </xsl:text>
    <xsl:apply-templates select="@y" mode="array"/>
    <xsl:if test="@interpolate = 'step'">, 'step'</xsl:if>
    <xsl:text>)</xsl:text>
  </xsl:template>
</xsl:stylesheet>
