package io.upsweep;

import io.upsweep.internal.Core;
import io.upsweep.internal.NativeKernel;
import java.util.function.Consumer;
import java.util.function.Function;

/** The implementation of {@link Core}, which finds it by name. */
final class Insides implements Core {
  @Override
  public boolean tryOnSharedGpu(Consumer<Device> job) {
    return Dispatcher.shared().tryOnGpu(job);
  }

  @Override
  public void startSharedGpu() {
    Dispatcher.shared().gpu.poll();
  }

  @Override
  public void onSharedGpu(Consumer<Device> job) {
    Dispatcher.shared().gpu.require().run(job);
  }

  @Override
  public void inBackground(String name, Runnable work) {
    Threads.daemon(name, () -> Threads.beforeExit(work)).start();
  }

  @Override
  public boolean isForkOf(Device device, Device ancestor) {
    return device.isForkOf(ancestor);
  }

  @Override
  public void keep(DeviceArray array, PinnedArray pinned) {
    Ledger ledger = array.device().queue.ledger;
    ledger.keep(array.view.handle.box);
    ledger.keep(pinned.memory.count);
  }

  @Override
  public <T> T companionOf(Device device, Class<T> type, Function<Device, T> maker) {
    Object known = device.companions.get(type);
    return type.cast(
        known != null
            ? known
            : device.companions.computeIfAbsent(type, key -> maker.apply(device)));
  }

  @Override
  public long addressOf(DeviceArray array) {
    return array.addressWhileReachable();
  }

  @Override
  public long addressOf(PinnedArray array) {
    return array.place.start();
  }

  @Override
  public void waitForReport(Device device, long pinnedAddress, long[] report) {
    try (Call call = device.call()) {
      NativeKernel.waitForReport(call.device(), pinnedAddress, report);
    }
  }

  @Override
  public HostArray view(Object array, int from, int to, Type type) {
    return HostArray.ofBits(array, from, to, type);
  }

  @Override
  public void refuseWhileRecording(String what) {
    Recording.refuse(what);
  }

  @Override
  public void log(boolean isWarning, String line) {
    if (isWarning) {
      Log.warn(line);
    } else {
      Log.debug(line);
    }
  }

  @Override
  public void divertLog(Consumer<String> lines) {
    Log.diversion = lines;
  }

  @Override
  public Session currentSession() {
    return LoopSession.current();
  }

  @Override
  public Session openSession() {
    return new LoopSession();
  }
}
