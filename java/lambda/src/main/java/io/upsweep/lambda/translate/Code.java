package io.upsweep.lambda.translate;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** A method's bytecode, and the classes, fields and methods that it names. */
final class Code extends ClassVisitor {
  /** Where a class file keeps the low byte of its major version. */
  private static final int VERSION_OFFSET = 7;

  private final Class<?> owner;
  private final String name;
  private final String descriptor;
  private final boolean isGlue;
  private MethodNode method;
  private String sourceFile;
  private boolean isFinalClass;
  private boolean isOverridable;

  private Code(Class<?> owner, String name, String descriptor, boolean isGlue) {
    super(Opcodes.ASM9);
    this.owner = owner;
    this.name = name;
    this.descriptor = descriptor;
    this.isGlue = isGlue;
  }

  /** Code of our own making, which calls a method of {@code callee}. */
  static Code glue(Class<?> callee, MethodNode method) {
    Code code = new Code(callee, method.name, method.desc, true);
    code.method = method;
    return code;
  }

  MethodNode method() {
    return method;
  }

  Class<?> owner() {
    return owner;
  }

  /** Whether the call that led here would reach another method in a subclass that has one. */
  boolean isOverridable() {
    return isOverridable;
  }

  /** Returns whether a subclass of the owner has, or may have, a method in this one's place. */
  boolean isOverriddenIn(Class<?> subclass) {
    try {
      for (Class<?> type = subclass; type != owner; type = type.getSuperclass()) {
        for (Method own : type.getDeclaredMethods()) {
          if (own.getName().equals(name) && Type.getMethodDescriptor(own).equals(descriptor)) {
            return true;
          }
        }
      }
      return false;
    } catch (LinkageError missingClass) {
      return true;
    }
  }

  String ownerName() {
    return Type.getInternalName(owner);
  }

  boolean isSameMethod(Code other) {
    return owner == other.owner && name.equals(other.name) && descriptor.equals(other.descriptor);
  }

  boolean isPartOfJava() {
    return !isGlue && owner.getName().startsWith("java.");
  }

  /** The types of the local variables that a call fills, the receiver's first. */
  List<Type> parameters() {
    List<Type> types = new ArrayList<>(List.of(Type.getArgumentTypes(descriptor)));
    if ((method.access & Opcodes.ACC_STATIC) == 0) {
      types.add(0, Type.getType(owner));
    }
    return types;
  }

  /** Returns null for glue, which stack traces leave out. */
  StackTraceElement placeOf(AbstractInsnNode instruction) {
    if (isGlue) {
      return null;
    }
    AbstractInsnNode mark = instruction;
    while (mark != null && !(mark instanceof LineNumberNode)) {
      mark = mark.getPrevious();
    }
    int line = mark == null ? -1 : ((LineNumberNode) mark).line;
    return new StackTraceElement(owner.getName(), name, sourceFile, line);
  }

  Class<?> resolve(String internalName) {
    if (internalName.equals(ownerName())) {
      return owner;
    }
    try {
      ClassLoader loader = (isGlue ? Code.class : owner).getClassLoader();
      return Class.forName(internalName.replace('/', '.'), false, loader);
    } catch (ClassNotFoundException | LinkageError missing) {
      throw new Untranslatable("uses a class that does not load: " + missing);
    }
  }

  /** Returns the method that a call reaches, unless it {@link #isOverridable} and overridden. */
  Code target(MethodInsnNode call) {
    Class<?> named = resolve(call.owner);
    String label = "calls " + named.getSimpleName() + "." + call.name;
    boolean isBound =
        call.getOpcode() == Opcodes.INVOKESTATIC || call.getOpcode() == Opcodes.INVOKESPECIAL;
    for (Class<?> type = named; type != null && !type.isArray(); type = type.getSuperclass()) {
      Code code = new Code(type, call.name, call.desc, false);
      code.read();
      isBound |= code.isFinalClass;
      if (code.method == null) {
        continue;
      }
      if (code.is(Opcodes.ACC_NATIVE | Opcodes.ACC_SYNCHRONIZED)) {
        throw new Untranslatable(label + ", which is native or synchronized");
      }
      code.isOverridable = !isBound && !code.is(Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL);
      if (code.is(Opcodes.ACC_ABSTRACT) || code.isOverridable && type.isInterface()) {
        break;
      }
      code.simplify();
      return code;
    }
    throw new Untranslatable(
        named.isArray() ? "makes an array" : label + ", which is abstract or an interface's");
  }

  Field field(FieldInsnNode access) {
    Field field;
    try {
      field = findField(resolve(access.owner), access.name);
    } catch (LinkageError missing) {
      throw new Untranslatable(
          "reads an object with a field whose class does not load: " + missing);
    }
    if (field == null || !field.trySetAccessible()) {
      throw new Untranslatable(
          "reads the field " + access.name + ", whose package is not open to Upsweep");
    }
    return field;
  }

  @Override
  public void visit(
      int version, int access, String self, String signature, String parent, String[] faces) {
    isFinalClass = (access & Opcodes.ACC_FINAL) != 0;
  }

  @Override
  public void visitSource(String source, String debug) {
    sourceFile = source;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String found, String foundDescriptor, String signature, String[] thrown) {
    if (!found.equals(name) || !foundDescriptor.equals(descriptor)) {
      return null;
    }
    method = new MethodNode(access, name, descriptor, signature, thrown);
    return method;
  }

  private boolean is(int anyOfFlags) {
    return (method.access & anyOfFlags) != 0;
  }

  /** Takes out what could not be translated, and is not needed. */
  private void simplify() {
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (isPartOfJava() && instruction instanceof MethodInsnNode call && isThrownAtOnce(call)) {
        fixMessage(call);
      } else if (instruction instanceof FieldInsnNode flag
          && flag.name.equals("$assertionsDisabled")
          && flag.getNext().getOpcode() == Opcodes.IFNE
          && !owner.getNestHost().desiredAssertionStatus()) {
        ((JumpInsnNode) flag.getNext()).setOpcode(Opcodes.GOTO);
        method.instructions.remove(flag);
      }
    }
  }

  private static boolean isThrownAtOnce(MethodInsnNode call) {
    return call.owner.equals("java/lang/IllegalArgumentException")
        && call.desc.equals("(Ljava/lang/String;)V")
        && call.getNext().getOpcode() == Opcodes.ATHROW;
  }

  /** Methods such as {@code Math.clamp} put their arguments into the message. */
  private void fixMessage(MethodInsnNode constructor) {
    if (constructor.getPrevious() instanceof LdcInsnNode) {
      return;
    }
    AbstractInsnNode creation = constructor;
    while (!(creation instanceof TypeInsnNode type && type.desc.equals(constructor.owner))) {
      creation = creation.getPrevious();
    }
    AbstractInsnNode copy = creation.getNext();
    while (copy.getNext() != constructor) {
      method.instructions.remove(copy.getNext());
    }
    method.instructions.insert(copy, new LdcInsnNode("bad arguments for " + name));
  }

  private void read() {
    try (InputStream file = owner.getResourceAsStream("/" + ownerName() + ".class")) {
      if (file == null) {
        throw new Untranslatable("uses " + owner.getName() + ", which has no class file to read");
      }
      byte[] bytes = file.readAllBytes();
      // ASM refuses versions newer than itself. What it could not read, we would refuse anyway.
      bytes[VERSION_OFFSET] = (byte) Math.min(bytes[VERSION_OFFSET], Opcodes.V17);
      new ClassReader(bytes).accept(this, ClassReader.SKIP_FRAMES);
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      throw new Untranslatable("uses " + owner.getName() + ", whose class file is unreadable");
    }
  }

  /** Searches in the JVM's order: the class, its interfaces, its superclass. */
  private static Field findField(Class<?> type, String name) {
    for (Field declared : type.getDeclaredFields()) {
      if (declared.getName().equals(name)) {
        return declared;
      }
    }
    for (Class<?> face : type.getInterfaces()) {
      Field inherited = findField(face, name);
      if (inherited != null) {
        return inherited;
      }
    }
    return type.getSuperclass() == null ? null : findField(type.getSuperclass(), name);
  }
}
