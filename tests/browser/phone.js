// A phone's cameras and screen, for tests to drive. Its streams are real ones, fed by `phone.show`.

(() => {
  const FRAME_MS = 50;
  const LENS = { torch: true, zoom: { min: 1, max: 4, step: 0.1 } };

  const phone = (window.phone = {
    cameras: [
      { deviceId: "back", label: "Back Camera", lens: LENS },
      { deviceId: "wide", label: "Back Ultra Wide Camera", lens: {} },
    ],
    /** Ids of the cameras that refuse to open. */
    busy: [],
    /** Every track that was opened. One with `silent` set sends no frames. */
    tracks: [],
    locks: [],
    /** Frames sent so far. */
    sent: 0,
    pictures: [],
    /** Play these pictures (base64) in a loop, lying in the sensor turned back by `rotation`. */
    async show(texts, rotation = 0) {
      const decode = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
      const pictures = await Promise.all(
        texts.map((text) => createImageBitmap(new Blob([decode(text)]))),
      );
      for (const old of phone.pictures) old.close();
      Object.assign(phone, { pictures, rotation });
    },
    hide(hidden) {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      if (hidden) for (const lock of phone.locks) lock.release();
      document.dispatchEvent(new Event("visibilitychange"));
    },
    plug(cameras) {
      phone.cameras = cameras;
      const track = phone.tracks.at(-1);
      if (!cameras.some(({ deviceId }) => deviceId === track.getSettings().deviceId)) {
        track.stop();
        track.dispatchEvent(new Event("ended"));
      }
      navigator.mediaDevices.dispatchEvent(new Event("devicechange"));
    },
  });

  function openTrack({ deviceId, lens }) {
    const track = new window.MediaStreamTrackGenerator({ kind: "video" });
    const settings = { deviceId };
    const writer = track.writable.getWriter();
    const timer = setInterval(() => {
      if (track.readyState === "ended") return clearInterval(timer);
      if (track.silent || !phone.pictures.length) return;
      const picture = phone.pictures[phone.sent++ % phone.pictures.length];
      const init = { timestamp: performance.now() * 1000, rotation: phone.rotation };
      const frame = new VideoFrame(picture, init);
      writer.write(frame).catch(() => frame.close());
    }, FRAME_MS);
    return Object.assign(track, {
      getCapabilities: () => lens,
      getSettings: () => ({ ...settings }),
      applyConstraints: async ({ advanced }) => void Object.assign(settings, ...advanced),
    });
  }

  navigator.mediaDevices.enumerateDevices = async () =>
    phone.cameras.map(({ deviceId, label }) => ({ kind: "videoinput", deviceId, label }));

  navigator.mediaDevices.getUserMedia = async ({ video }) => {
    const id = video.deviceId?.exact;
    const camera = phone.cameras.find(({ deviceId }) => !id || deviceId === id);
    if (!camera) throw new DOMException("", id ? "OverconstrainedError" : "NotFoundError");
    const isTaken = phone.tracks.some((track) => track.readyState === "live");
    if (isTaken || phone.busy.includes(camera.deviceId)) {
      throw new DOMException("", "NotReadableError");
    }
    const track = openTrack(camera);
    phone.tracks.push(track);
    return { getVideoTracks: () => [track] };
  };

  navigator.wakeLock.request = async () => {
    const lock = { released: false, release: async () => void (lock.released = true) };
    phone.locks.push(lock);
    return lock;
  };
})();
