package jcuda.utils;

import io.upsweep.internal.CodedFailure;
import io.upsweep.internal.NativeNvrtc;
import io.upsweep.internal.Utf8;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import jcuda.CudaException;

/** NVRTC in the place of the nvcc that {@link KernelLauncher}'s callers wrote their options for. */
final class Nvcc {
  /** Options about the host's code or the kind of output, which mean nothing here. */
  private static final Pattern IGNORED =
      Pattern.compile("-m(32|64)|-O\\d|-g|--?(ptx|cubin)|-(gencode|code|ccbin|Xcompiler)=.*");

  private Nvcc() {}

  /** Returns machine code for the thread's GPU. */
  static byte[] compile(String source, String... arguments) {
    return imageOf(run(Utf8.of("sourceCode", source), "kernel.cu", arguments));
  }

  /** Returns the code of a file, by way of the PTX file beside it. */
  static byte[] compileFile(String name, boolean forceRebuild, String... arguments)
      throws IOException {
    File source = new File(name);
    File ptx = new File(name.replaceFirst("(\\.cu)?$", ".ptx"));
    if (!forceRebuild && ptx.lastModified() > source.lastModified()) {
      return Files.readAllBytes(ptx.toPath());
    }
    byte[][] outputs = run(Files.readAllBytes(source.toPath()), name, arguments);
    save(outputs[NativeNvrtc.PTX], ptx.toPath());
    return imageOf(outputs);
  }

  /** The arguments were joined into a command line, so one of them may hold several words. */
  static List<String> optionsFor(String... arguments) {
    List<String> options = new ArrayList<>();
    for (String words :
        String.join(" ", arguments).strip().split("(?<!-Xcompiler|-Xptxas)\\s+(?=-)")) {
      String option =
          words.replaceFirst("^(-[IDU])\\s+", "$1").replaceFirst("^([\\w-]+)\\s+", "$1=");
      if (!option.isEmpty() && !IGNORED.matcher(option).matches()) {
        options.add(option);
      }
    }
    return options;
  }

  private static byte[][] run(byte[] source, String name, String... arguments) {
    byte[][] none = {};
    byte[][] options = Utf8.ofAll("nvccArguments", optionsFor(arguments).toArray(new String[0]));
    try {
      return NativeNvrtc.compile(source, Utf8.of("name", name), none, none, options, none, true);
    } catch (CodedFailure failure) {
      throw new CudaException("Could not compile " + name + ":\n" + failure.getMessage(), failure);
    }
  }

  private static byte[] imageOf(byte[][] outputs) {
    return outputs[outputs[NativeNvrtc.CUBIN].length > 0 ? NativeNvrtc.CUBIN : NativeNvrtc.PTX];
  }

  /** Whole or not at all, since a later run trusts the file. A read-only folder is no failure. */
  private static void save(byte[] ptx, Path file) {
    Path draft = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID());
    try {
      Files.move(Files.write(draft, ptx), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException unwritable) {
      draft.toFile().delete();
    }
  }
}
