package io.upsweep;

import io.upsweep.internal.NativeHost;
import io.upsweep.internal.NativeStreaming;
import io.upsweep.internal.Natives;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A file of bare little-endian elements, of any size, mapped into memory as host data. The system
 * writes changes back. As with any mapping, nothing may shorten the file meanwhile.
 */
public final class MappedArray extends HostArray implements AutoCloseable {
  private final CountedMemory memory;

  private MappedArray(CountedMemory memory, long[] extent, Type type, boolean readOnly) {
    super(new NativeHost(null, extent[0], extent[1], type.code), type, readOnly, memory);
    this.memory = memory;
  }

  /** Maps a file for reading and writing. */
  public static MappedArray open(Path file, Type type) throws IOException {
    return of(NativeStreaming.mapFile(name(file), code(type), true), type, false);
  }

  /** Maps a file for reading. */
  public static MappedArray openReadOnly(Path file, Type type) throws IOException {
    return of(NativeStreaming.mapFile(name(file), code(type), false), type, true);
  }

  /** Makes and maps a file of zeros, which must not exist yet, and reserves its disk space. */
  public static MappedArray create(Path file, Type type, long length) throws IOException {
    Checks.notNegative("length", length);
    return of(NativeStreaming.createFile(name(file), code(type), length), type, false);
  }

  /** Unmaps the file once no call is using it; slices die with it. Closing again does nothing. */
  @Override
  public void close() {
    memory.close();
  }

  private static MappedArray of(long handle, Type type, boolean readOnly) {
    long[] extent = NativeStreaming.extentOfFile(handle);
    return new MappedArray(new CountedMemory(handle, null, 0), extent, type, readOnly);
  }

  private static byte[] name(Path file) {
    Natives.require();
    return FileNames.bytesOf("file", file);
  }

  private static int code(Type type) {
    return Checks.notNull("type", type).code;
  }
}
