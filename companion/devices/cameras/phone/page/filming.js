// Takes pictures and sends them. One is on its way at a time and none is queued, so a slow network sees fewer, not older.

const WANTED = { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 960 } }; // 4:3 is the whole sensor
const QUALITY = 0.85; // of 1; tiles stay clear at about 200 kB a picture
const STALL_MS = 3000; // for the camera to give pictures, or an answer from Island
const RETRY_MS = 500;
const LOOK_MS = 100; // between looks at a camera that is starting or paused
const CAMERA_FAULTS = { NotAllowedError: "denied", SecurityError: "denied", NotFoundError: "no-camera" };

const token = new URLSearchParams(location.search).get("token");
const sender = Math.random(); // only tells two phones apart; `crypto.randomUUID` would need Safari 15.4
const canvas = document.createElement("canvas");

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Film until `signal` aborts, or until only the owner can help. `report` is given each state's name. */
export async function film(video, longest, signal, report) {
  const tell = (state) => signal.aborted || report(state);
  tell("asking");
  while (!signal.aborted) {
    let stream;
    const release = () => stream?.getTracks().forEach((track) => track.stop());
    signal.addEventListener("abort", release);
    try {
      stream = await navigator.mediaDevices.getUserMedia({ video: WANTED });
      if (signal.aborted) return;
      video.srcObject = stream;
      video.play().catch(() => {}); // if it does not play, no frame comes, and that is reported
      if ((await sendFrames(video, longest, signal, tell)) === "token") return;
      tell("stalled");
    } catch (error) {
      tell(CAMERA_FAULTS[error.name] ?? "stalled");
      if (error.name in CAMERA_FAULTS) return;
    } finally {
      release();
      signal.removeEventListener("abort", release);
    }
    await sleep(RETRY_MS);
  }
}

/** Only while the camera is live, so that one frozen by a call or another app is not taken for a still table. */
async function sendFrames(video, longest, signal, tell) {
  const [track] = video.srcObject.getVideoTracks();
  let liveAt = performance.now();
  while (!signal.aborted && track.readyState === "live" && performance.now() - liveAt < STALL_MS) {
    if (track.muted || video.paused || video.readyState < video.HAVE_CURRENT_DATA) {
      await sleep(LOOK_MS);
      continue;
    }
    const began = performance.now();
    const { fps, error } = await send(await snapshot(video, longest));
    tell(fps ? "sending" : ["token", "taken", "slow"].includes(error) ? error : "offline");
    if (error === "token") return error;
    await sleep(fps ? began + 1000 / fps - performance.now() : RETRY_MS);
    liveAt = performance.now();
  }
}

/** The size is taken afresh, since it changes when the phone is turned. */
function snapshot(video, longest) {
  const scale = Math.min(1, longest / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d").drawImage(video, 0, 0, width, height);
  return new Promise((made) => canvas.toBlob(made, "image/jpeg", QUALITY));
}

async function send(jpeg) {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), STALL_MS);
  try {
    const request = { method: "POST", headers: { Authorization: `Bearer ${token}` }, body: jpeg, signal: late.signal };
    return await (await fetch(`/picture?sender=${sender}`, request)).json();
  } catch {
    return { error: "offline" };
  } finally {
    clearTimeout(timer);
  }
}
