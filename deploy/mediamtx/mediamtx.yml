# MediaMTX for a studio's tables. docs/video-server.md explains it.
# `deploy/install video` adds each table's lines, and keeps whatever else you change.

# Nothing is allowed for coming from loopback, since whatever the proxy passes on does.
authMethod: internal
authInternalUsers:
  - user: croupier
    pass: sha256:unset # The tables'
    permissions: [{action: api}, {action: playback}]
  # Players, who may only watch the live picture.
  - user: any
    permissions: [{action: read}]

# For cameras. It is not encrypted, so let only the studio's network reach it.
rtsp: true
rtspAddress: ":8554"
rtspTransports: [tcp]

# For players, through the proxy. Only WebRTC's media, which is encrypted, goes round it.
webrtc: true
webrtcAddress: 127.0.0.1:8889
webrtcTrustedProxies: [127.0.0.1]
webrtcLocalUDPAddress: ":8189"
webrtcLocalTCPAddress: ""
webrtcIPsFromInterfaces: true
webrtcAdditionalHosts: []
webrtcICEServers2: []

hls: true
hlsAddress: 127.0.0.1:8888
hlsTrustedProxies: [127.0.0.1]
hlsVariant: lowLatency
# Or the first player to fall back on it waits for its first segments.
hlsAlwaysRemux: true

# For the tables, to watch their cameras and take clips.
api: true
apiAddress: 127.0.0.1:9997
apiAllowOrigins: []
playback: true
playbackAddress: 127.0.0.1:9996
playbackAllowOrigins: []

rtmp: false
srt: false
metrics: false
pprof: false

pathDefaults:
  # A camera that comes back need not wait for its old connection to time out.
  overridePublisher: true
  record: true
  recordFormat: fmp4
  # In Unix time, since an hour of local time comes twice each autumn.
  recordPath: /var/lib/croupier-video/%path/%s-%f
  recordPartDuration: 1s
  recordSegmentDuration: 10m
  recordDeleteAfter: 7d

paths:
