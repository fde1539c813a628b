package io.upsweep;

import io.upsweep.internal.NativeMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A whole device array as the threads of one {@link LoopSession} reach it, in pages. On the CPU a
 * page is the array's own memory. From a GPU it is copied when first touched, and the elements that
 * were set go back at the end.
 */
final class Mirror {
  private static final int CPU_PAGE_BITS = 30;
  private static final int GPU_PAGE_BITS = 22;

  /** {@code written} has a flag for each element of a copy, and is null on the CPU. */
  private record Page(ByteBuffer bytes, boolean[] written) {}

  private final DeviceArray array;
  private final int pageBits;
  private final Page[] pages;

  Mirror(DeviceArray array) {
    this.array = array;
    this.pageBits = array.device().isGpu() ? GPU_PAGE_BITS : CPU_PAGE_BITS;
    this.pages = new Page[(int) (array.length() * array.type().bytes() >> pageBits) + 1];
    array.device().synchronize();
    array.view.handle.pin();
  }

  /** Returns an element's bits. {@code width} is its bytes, and a constant for the JIT's sake. */
  static long get(ByteBuffer bytes, int offset, int width) {
    return switch (width) {
      case Byte.BYTES -> bytes.get(offset);
      case Short.BYTES -> bytes.getShort(offset);
      case Integer.BYTES -> bytes.getInt(offset);
      default -> bytes.getLong(offset);
    };
  }

  static void put(ByteBuffer bytes, int offset, int width, long bits) {
    switch (width) {
      case Byte.BYTES -> bytes.put(offset, (byte) bits);
      case Short.BYTES -> bytes.putShort(offset, (short) bits);
      case Integer.BYTES -> bytes.putInt(offset, (int) bits);
      default -> bytes.putLong(offset, bits);
    }
  }

  long read(long index, int width) {
    return get(pageAt(index * width).bytes, offsetOf(index * width), width);
  }

  void write(long index, int width, long bits) {
    Page page = pageAt(index * width);
    int offset = offsetOf(index * width);
    put(page.bytes, offset, width, bits);
    if (page.written != null) {
      page.written[offset / width] = true;
    }
  }

  /** Returns the array's own memory for some elements, or null if no one page has that. */
  ByteBuffer inPlace(long first, long count) {
    int width = array.type().bytes();
    if (array.device().isGpu()
        || count == 0
        || offsetOf(first * width) + count * width > 1L << pageBits) {
      return null;
    }
    ByteBuffer page = pageAt(first * width).bytes;
    return page.slice(offsetOf(first * width), (int) count * width).order(ByteOrder.nativeOrder());
  }

  void writeBack() {
    for (int number = 0; number < pages.length; number++) {
      if (pages[number] != null && pages[number].written != null) {
        writeBack(pages[number], elementsOf(number));
      }
    }
  }

  void release() {
    Arrays.fill(pages, null);
    array.view.handle.unpin();
  }

  /** Other threads may have changed the rest of the page meanwhile, so that is read afresh. */
  private void writeBack(Page page, DeviceArray elements) {
    int count = 0;
    for (boolean isWritten : page.written) {
      count += isWritten ? 1 : 0;
    }
    if (count == page.written.length) {
      elements.copyFrom(HostArray.of(page.bytes, array.type()));
    } else if (count > 0) {
      Call inOneStep = array.device().call();
      try (inOneStep) {
        ByteBuffer fresh = download(elements);
        int width = array.type().bytes();
        for (int i = 0; i < fresh.capacity(); i++) {
          if (page.written[i / width]) {
            fresh.put(i, page.bytes.get(i));
          }
        }
        elements.copyFrom(HostArray.of(fresh, array.type()));
      }
    }
  }

  private Page pageAt(long byteIndex) {
    int number = (int) (byteIndex >> pageBits);
    Page page = pages[number];
    return page != null ? page : open(number);
  }

  private int offsetOf(long byteIndex) {
    return (int) byteIndex & ((1 << pageBits) - 1);
  }

  private synchronized Page open(int number) {
    if (pages[number] == null) {
      DeviceArray elements = elementsOf(number);
      if (array.device().isGpu()) {
        pages[number] = new Page(download(elements), new boolean[(int) elements.length()]);
      } else {
        ByteBuffer own =
            NativeMemory.newBuffer(elements.addressWhileReachable(), bytesOf(elements));
        pages[number] = new Page(own.order(ByteOrder.nativeOrder()), null);
      }
    }
    return pages[number];
  }

  private DeviceArray elementsOf(int page) {
    long perPage = (1L << pageBits) / array.type().bytes();
    return array.slice(page * perPage, Math.min((page + 1) * perPage, array.length()));
  }

  private static ByteBuffer download(DeviceArray elements) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(bytesOf(elements)).order(ByteOrder.nativeOrder());
    elements.copyTo(HostArray.of(bytes, elements.type()));
    return bytes;
  }

  private static int bytesOf(DeviceArray elements) {
    return (int) elements.length() * elements.type().bytes();
  }
}
