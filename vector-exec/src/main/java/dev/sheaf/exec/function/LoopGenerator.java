package dev.sheaf.exec.function;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.sheaf.exec.nested.NestedReader;
import dev.sheaf.exec.text.Text;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/// Writes the [RowLoop] of a method `f(long, Text)` as if it were this Java:
///
///     long[] wanted = call.wanted(); long out = call.results();
///     long base0 = call.base(0), stride0 = call.stride(0); ...
///     for (int row = from; row < to; row++) {
///       if (call.enter(wanted, row)) {
///         call.put(out, row, f(call.readLong(0, base0 + stride0 * row), call.readText(1, ...)));
///       }
///     }
final class LoopGenerator {
  private static final int CALL = 1;
  private static final int ROW = 2;
  private static final int END = 3;

  private final Method method;
  private final CodeBuilder code;

  private LoopGenerator(Method method, CodeBuilder code) {
    this.method = method;
    this.code = code;
  }

  static RowLoop generate(Method method) {
    ClassDesc name = ClassDesc.of(RowLoop.class.getPackageName(), "Loop_" + method.getName());
    byte[] bytes =
        ClassFile.of()
            .build(
                name,
                type ->
                    type.withInterfaceSymbols(describe(RowLoop.class))
                        .withMethodBody(
                            INIT_NAME,
                            MTD_void,
                            ClassFile.ACC_PUBLIC,
                            code ->
                                code.aload(0)
                                    .invokespecial(CD_Object, INIT_NAME, MTD_void)
                                    .return_())
                        .withMethodBody(
                            "run",
                            describe(RowLoop.class.getMethods()[0]),
                            ClassFile.ACC_PUBLIC,
                            code -> new LoopGenerator(method, code).writeLoop()));
    try {
      Class<?> loop = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
      return (RowLoop) loop.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("No loop could be made for " + method, e);
    }
  }

  private void writeLoop() {
    Class<?>[] parameters = method.getParameterTypes();
    code.aload(CALL);
    int wanted = store(invocation("wanted"));
    code.aload(CALL);
    int out = store(invocation("results"));
    int[] bases = new int[parameters.length];
    int[] strides = new int[parameters.length];
    for (int i = 0; i < parameters.length && parameters[i] != Invocation.class; i++) {
      code.aload(CALL).loadConstant(i);
      bases[i] = store(invocation("base", int.class));
      code.aload(CALL).loadConstant(i);
      strides[i] = store(invocation("stride", int.class));
    }

    Label next = code.newLabel();
    Label done = code.newLabel();
    Label top = code.newBoundLabel();
    code.iload(ROW).iload(END).if_icmpge(done);
    code.aload(CALL).aload(wanted).iload(ROW);
    invoke(invocation("enter", long[].class, int.class));
    code.ifeq(next).aload(CALL).lload(out).iload(ROW);
    for (int i = 0; i < parameters.length; i++) {
      code.aload(CALL);
      if (parameters[i] != Invocation.class) {
        code.loadConstant(i).lload(bases[i]).lload(strides[i]).iload(ROW).i2l().lmul().ladd();
        read(parameters[i]);
      }
    }
    invoke(method);
    Class<?> result = method.getReturnType();
    if (result == boolean.class) {
      // Java has only a branch for this, which random results would mispredict.
      code.i2l();
      result = long.class;
    }
    invoke(invocation("put", long.class, int.class, result));
    code.labelBinding(next).iinc(ROW, 1).goto_(top);
    code.labelBinding(done).return_();
  }

  /// Turns an invocation, an argument's position and its address into the argument.
  private void read(Class<?> type) {
    if (Form.of(type) == Form.TEXT && type != Text.class && type != NestedReader.class) {
      code.ldc(describe(type));
      invoke(invocation("readCompiled", int.class, long.class, Class.class));
      code.checkcast(describe(type));
      return;
    }
    String reader =
        switch (Form.of(type)) {
          case LONG -> "readLong";
          case WIDE -> "readWide";
          case REAL -> "readReal";
          case TEXT -> type == Text.class ? "readText" : "readNested";
          case ELEMENT -> "readElement";
        };
    invoke(invocation(reader, int.class, long.class));
    if (type == boolean.class) {
      code.l2i();
    }
  }

  /// Calls a method, and returns the new local variable that holds its result.
  private int store(Method callee) {
    invoke(callee);
    TypeKind kind = TypeKind.from(callee.getReturnType());
    int slot = code.allocateLocal(kind);
    code.storeLocal(kind, slot);
    return slot;
  }

  private void invoke(Method callee) {
    ClassDesc owner = describe(callee.getDeclaringClass());
    if (Modifier.isStatic(callee.getModifiers())) {
      code.invokestatic(owner, callee.getName(), describe(callee));
    } else {
      code.invokevirtual(owner, callee.getName(), describe(callee));
    }
  }

  private static Method invocation(String name, Class<?>... parameters) {
    try {
      boolean reads = name.startsWith("read") || name.equals("base") || name.equals("stride");
      return (reads ? Arguments.class : Invocation.class).getDeclaredMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      throw new LinkageError("A function uses a type that loops cannot pass", e);
    }
  }

  private static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }

  private static MethodTypeDesc describe(Method method) {
    return MethodType.methodType(method.getReturnType(), method.getParameterTypes())
        .describeConstable()
        .orElseThrow();
  }
}
