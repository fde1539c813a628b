<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is google-java-format's job, and javac runs with -Xlint:all -Werror. -->
<module name="Checker">
  <!-- Checkstyle cannot parse it. -->
  <module name="BeforeExecutionExclusionFileFilter">
    <property name="fileNamePattern" value="module-info\.java$"/>
  </module>
  <module name="FileLength">
    <property name="max" value="450"/>
  </module>
  <!-- JCuda and JCudpp fixed these names. -->
  <module name="SuppressionSingleFilter">
    <property name="files" value="/jcuda/"/>
    <property name="checks" value="Name|HideUtilityClassConstructor"/>
  </module>
  <module name="SuppressionSingleFilter">
    <property name="files" value="/src/test/|/samples/"/>
    <property name="checks" value="MissingJavadocType|HideUtilityClassConstructor"/>
  </module>

  <module name="TreeWalker">
    <!-- Likely faults -->
    <module name="CovariantEquals"/>
    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="InnerAssignment"/>
    <module name="NoFinalizer"/>
    <module name="StringLiteralEquality"/>
    <module name="UnusedLocalVariable"/>

    <!-- Structure -->
    <module name="CyclomaticComplexity">
      <property name="max" value="15"/>
      <property name="switchBlockAsSingleDecisionPoint" value="true"/>
    </module>
    <module name="FinalClass"/>
    <module name="HideUtilityClassConstructor"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="NeedBraces"/>
    <module name="NestedIfDepth">
      <property name="max" value="2"/>
    </module>
    <module name="OneTopLevelClass"/>
    <module name="OuterTypeFilename"/>
    <module name="RedundantImport"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="UnusedImports"/>

    <!-- Names and conventions -->
    <module name="ArrayTypeStyle"/>
    <module name="ConstantName"/>
    <module name="LocalVariableName"/>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="ModifierOrder"/>
    <module name="PackageName"/>
    <module name="ParameterName"/>
    <module name="TypeName"/>
    <module name="UpperEll"/>

    <!-- Documentation -->
    <module name="InvalidJavadocPosition"/>
    <module name="MissingJavadocType"/>
    <module name="NonEmptyAtclauseDescription"/>
  </module>
</module>
