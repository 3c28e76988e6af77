/** For each format, a value that every validator accepts, then loose forms on which validators disagree. */
export const FORMAT_VALUES: Record<string, [string, ...string[]]> = {
  uuid: [
    '3f2b8c1e-7a4d-4e6f-9b0c-5d1a2e3f4a5b',
    '12345678-1234-1234-1234-123456789012',
    '00000000-0000-0000-0000-000000000001',
    '3f2b8c1e7a4d4e6f9b0c5d1a2e3f4a5b',
  ],
  'date-time': [
    '2024-02-29T13:45:30Z',
    '2024-02-29T13:45:30.123Z',
    '2024-02-29T13:45Z',
    '2024-02-29T13:45:30',
    '2024-02-29T13:45:30+01:00',
    '2024-02-29T13:45:30+0100',
    '2024-02-29 13:45:30Z',
    '2023-02-29T13:45:30Z',
    '2024-02-29',
  ],
  date: ['2024-02-29', '2024-2-9', '2023-02-29', '2024-02-29T13:45:30Z'],
  time: ['13:45:30', '13:45', '13:45:30.123', '13:45:30Z', '24:00:00'],
  duration: ['P1DT2H', 'P1W', '-P1D', 'PT0.5S'],
  email: ['Ada@example.com', 'ada+tag@mail.example.com', 'ada@localhost', 'ada..b@example.com'],
  uri: ['https://Example.com/Path?q=1', 'https://example.com', 'mailto:ada@example.com', 'example.com', '/path'],
  hostname: ['example.com', 'example.com.', 'under_score.example.com'],
  ipv4: ['192.0.2.1', '192.0.02.1', '192.0.2.256'],
  ipv6: ['2001:db8::1', '::ffff:192.0.2.1', '2001:DB8:0:0:0:0:0:1'],
  base64: ['QWRhIQ==', 'QWRhIQ', 'QW-_'],
};
