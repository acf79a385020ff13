package dev.sheaf.server.peer;

import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.TimeUnit;

/// Network threads that end when they are closed. gRPC's shared ones linger, and a JVM that exits
/// waits 0.3 s for them.
public final class EventLoops implements AutoCloseable {
  /// Netty's usual 64 KiB makes for so many writes that a stream costs a third more.
  private static final WriteBufferWaterMark SOCKET_QUEUE =
      new WriteBufferWaterMark(512 << 10, 1 << 20);

  private final EventLoopGroup group;

  /// @param threads 0 for Netty's usual number
  public EventLoops(int threads) {
    this.group =
        new MultiThreadIoEventLoopGroup(
            threads, new DefaultThreadFactory("sheaf-network", true), NioIoHandler.newFactory());
  }

  public NettyChannelBuilder serve(NettyChannelBuilder client) {
    return client
        .eventLoopGroup(group)
        .channelType(NioSocketChannel.class)
        .withOption(ChannelOption.WRITE_BUFFER_WATER_MARK, SOCKET_QUEUE);
  }

  public NettyServerBuilder serve(NettyServerBuilder server) {
    return server
        .bossEventLoopGroup(group)
        .workerEventLoopGroup(group)
        .channelType(NioServerSocketChannel.class)
        .withChildOption(ChannelOption.WRITE_BUFFER_WATER_MARK, SOCKET_QUEUE);
  }

  @Override
  public void close() {
    var _ =
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
  }
}
