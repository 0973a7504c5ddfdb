<!-- Finds each schema by its namespace. Editors ask for a URI, and some parsers for a system id. -->
<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
  <uri name="urn:rube:mxl:1" uri="mxl.xsd"/>
  <uri name="urn:rube:dxl:1" uri="dxl.xsd"/>
  <uri name="urn:rube:recording:1" uri="recording.xsd"/>
  <system systemId="urn:rube:mxl:1" uri="mxl.xsd"/>
  <system systemId="urn:rube:dxl:1" uri="dxl.xsd"/>
  <system systemId="urn:rube:recording:1" uri="recording.xsd"/>
</catalog>
