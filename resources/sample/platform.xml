<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <zone id="cluster" routing="Full">
    <host id="node-0" speed="1Gf" core="4"/>
    <host id="node-1" speed="1Gf" core="4"/>
    <host id="node-2" speed="1Gf" core="4"/>
    <host id="node-3" speed="1Gf" core="4"/>
    <!-- Both are slow, so that a message's flight shows beside a step's work. -->
    <link id="memory" bandwidth="100MBps" latency="400us" sharing_policy="FATPIPE"/>
    <link id="network" bandwidth="60MBps" latency="600us" sharing_policy="FATPIPE"/>
    <route src="node-0" dst="node-0"><link_ctn id="memory"/></route>
    <route src="node-0" dst="node-1"><link_ctn id="network"/></route>
    <route src="node-0" dst="node-2"><link_ctn id="network"/></route>
    <route src="node-0" dst="node-3"><link_ctn id="network"/></route>
    <route src="node-1" dst="node-1"><link_ctn id="memory"/></route>
    <route src="node-1" dst="node-2"><link_ctn id="network"/></route>
    <route src="node-1" dst="node-3"><link_ctn id="network"/></route>
    <route src="node-2" dst="node-2"><link_ctn id="memory"/></route>
    <route src="node-2" dst="node-3"><link_ctn id="network"/></route>
    <route src="node-3" dst="node-3"><link_ctn id="memory"/></route>
  </zone>
</platform>
