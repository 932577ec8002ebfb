// Ends each component's script. Its `receive` takes Python's data, and may return a way to clean up.
export default function (message) {
  const cleanUp = receive(message);
  // Streamlit also calls this when newer data overtakes this message, and then the component stays.
  return () => message.parentElement.isConnected || cleanUp?.();
}
