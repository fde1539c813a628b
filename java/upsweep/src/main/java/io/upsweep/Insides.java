package io.upsweep;

import io.upsweep.internal.Core;
import java.util.function.Consumer;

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
    array.device().ledger.keep(array.view.handle);
    array.device().ledger.keep(pinned.memory);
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
